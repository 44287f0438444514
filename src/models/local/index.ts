import { answerFrom } from "../../core/answers.js";
import { SettingsError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import type { DecisionModel } from "../../core/model.js";
import type { SingleQuestions } from "../../core/questions.js";
import { mapValues } from "../../core/records.js";
import { modelResult } from "../../core/results.js";
import { quote } from "../../core/suggest.js";
import { withTags } from "../../core/tags.js";
import { modelsFolder } from "../../settings/folders.js";
import { call, disconnect } from "./connection.js";
import { answerInContext, READING_REVISION } from "./in-context.js";
import { withManyTags } from "./many-tags.js";
import type { Precision, ReaderSource } from "./protocol.js";
import { EMBEDDERS, READER, RUNTIME } from "./pull/pins.js";
import { findRuntime, missingFiles } from "./pull/store.js";
import { readerSource, revisionOfFolder } from "./reader-source.js";
import { ENTAILMENT, LATEST, type Recipe } from "./recipes.js";

/** How files of format 1 name the entailment recipe on the pinned reader. */
export const ZERO_SHOT = { reader: READER.repository, revision: READER.revision, recipe: 1 } as const;

/** Only the pinned reader was measured in int8, so any other runs in fp32. */
function precision(reader: ReaderSource): Precision {
  const chosen = process.env.SAYSO_PRECISION || "int8";
  if (chosen === "fp32" || chosen === "int8") return reader === READER ? chosen : "fp32";
  throw new SettingsError(`SAYSO_PRECISION is ${quote(chosen)}\nSet it to fp32 or int8.`);
}

export interface LocalOptions {
  /** What follows `local/` in a spec. */
  reader?: string;
  /** For a stored file that names one. By default the latest adapter, which fits the pinned reader alone. */
  recipe?: Recipe;
  /**
   * Input goes to the recipe as it is: for a learned file, which has read mail and conversations its own way, and for
   * what was stored with the entailment recipe, which knew of neither.
   */
  asGiven?: boolean;
}

/** The embedded model. All instances share one process. */
export function localModel(options: LocalOptions = {}): DecisionModel {
  const { reader: name, recipe: asked = LATEST, asGiven = asked.name === "entailment" } = options;
  const reader = readerSource(name);
  const [id, recipe] = name === undefined ? ["local", asked] : [`local/${name}`, ENTAILMENT];
  const ofRecipe = recipe.name === "adapter" ? recipe.adapter.slice(0, 12) : recipe.name;
  const ofReader = typeof reader === "string" ? revisionOfFolder(reader) : ofRecipe;
  const revision = asGiven ? ofReader : `${ofReader}.${READING_REVISION}`;
  const model = withTags({
    id,
    info: { local: true, revision, pricePerToken: 0 },
    limits: { options: LIMITS.options },
    close: disconnect,
    async decide({ input, questions }, { signal, truncate, verbatim = false } = {}) {
      const job = { reader, recipe, precision: precision(reader) };
      const read = (json: string, some: SingleQuestions, mayCut = truncate) =>
        call("decide", { ...job, truncate: mayCut, input: json, questions: some }, signal);
      const { distributions, tokens, warnings } = await (asGiven
        ? read(JSON.stringify(input), questions)
        : answerInContext(input, questions, verbatim, read));
      const answers = Object.entries(questions).map(([name, question], index) => [
        name,
        answerFrom(question, distributions[index] ?? []),
      ]);
      const usage = { inputTokens: tokens, outputTokens: 0, cost: 0 };
      const sources = mapValues(questions, () => ({ model: id, revision }));
      return modelResult(id, { answers: Object.fromEntries(answers), sources, usage, warnings });
    },
  });
  return recipe.name === "adapter" ? withManyTags(model) : model;
}

export interface LocalStatus {
  folder: string;
  ready: boolean;
  /** What `sayso pull` would bring. */
  missing: string[];
}

export function localStatus(): LocalStatus {
  const folder = modelsFolder();
  const missing = [READER, EMBEDDERS.english]
    .filter((model) => missingFiles(folder, model).length > 0)
    .map((model) => model.repository);
  if (!findRuntime(folder)) missing.push(`onnxruntime-node ${RUNTIME.version}`);
  return { folder, ready: missing.length === 0, missing };
}
