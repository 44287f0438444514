import { InvalidRequestError } from "../core/errors.js";
import { quote } from "../core/suggest.js";
import { readLearnedFile } from "../models/learned/file.js";
import { EMBEDDER_NAMES, encodersOf, learnedText } from "../models/learned/index.js";
import { EMBEDDERS, type EmbedderName } from "../models/local/pull/pins.js";
import { type Parts, type Pulled, refresh } from "../models/local/pull/refresh.js";
import { chooseModel, type Target, targetOf } from "../resolve/model-choice.js";
import { readSettings } from "../settings/settings.js";

function partsOf(target: Target): Parts {
  if (target.kind === "local") return { readers: [target.reader], embedders: [] };
  if (target.kind !== "learned") return { readers: [], embedders: [] };
  const file = readLearnedFile(learnedText(target.path), target.path);
  const [{ id }] = encodersOf(file);
  return {
    readers: file.features.reader ? [undefined] : [],
    embedders: EMBEDDER_NAMES.filter((name) => EMBEDDERS[name].repository === id),
  };
}

function targetsOf(specs: readonly string[]): Target[] {
  if (specs.length === 0) {
    const { first, fallback } = chooseModel();
    return [{ kind: "local" }, first, ...(fallback ? [fallback] : [])];
  }
  return specs.map((spec) => {
    const target = targetOf(spec, readSettings());
    if (target.kind !== "hosted") return target;
    throw new InvalidRequestError(
      `${quote(spec)} is a hosted model, so there is nothing to fetch\nGive local, local/OWNER/NAME or a learned file.`,
    );
  });
}

/** Brings all that these models need to answer offline. With none: `local`, and the model and fallback that are set. */
export async function pull(specs: readonly string[], embedder?: EmbedderName): Promise<Pulled> {
  const parts = targetsOf(specs).map(partsOf);
  return refresh({
    readers: parts.flatMap(({ readers }) => readers),
    embedders: [...parts.flatMap(({ embedders }) => embedders), ...(embedder ? [embedder] : [])],
  });
}
