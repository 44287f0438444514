import { answerFrom } from "../../core/answers.js";
import { checkRequest } from "../../core/ask.js";
import { SettingsError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import type { DecisionModel } from "../../core/model.js";
import { modelResult } from "../../core/results.js";
import { quote } from "../../core/suggest.js";
import { modelsFolder } from "../../settings/folders.js";
import { call, disconnect } from "./connection.js";
import { readingOf } from "./entailment/reading.js";
import type { Precision, ReaderSource } from "./protocol.js";
import { EMBEDDERS, READER, RUNTIME } from "./pull/pins.js";
import { findRuntime, missingFiles } from "./pull/store.js";
import { readerSource } from "./reader-source.js";

/** What the embedded model's probabilities depend on. `recipe` goes up when the wording rules or constants change. */
export const ZERO_SHOT = { reader: READER.repository, revision: READER.revision, recipe: 1 } as const;

/** Only the pinned reader was measured in int8, so any other runs in fp32. */
function precision(reader: ReaderSource): Precision {
  const chosen = process.env.SAYSO_PRECISION || "int8";
  if (chosen === "fp32" || chosen === "int8") return reader === READER ? chosen : "fp32";
  throw new SettingsError(`SAYSO_PRECISION is ${quote(chosen)}\nSet it to fp32 or int8.`);
}

/** The embedded model. `readerName` is what follows `local/` in a spec. All instances share one process. */
export function localModel(readerName?: string): DecisionModel {
  const reader = readerSource(readerName);
  const id = readerName === undefined ? "local" : `local/${readerName}`;
  return {
    id,
    limits: { options: LIMITS.options },
    close: disconnect,
    async decide(request, { signal } = {}) {
      checkRequest(request);
      const job = { ...readingOf(request), reader, precision: precision(reader) };
      const { distributions, tokens, warnings } = await call("decide", job, signal);
      const answers = job.questions.map(([name, question], index) => [
        name,
        answerFrom(question, distributions[index] ?? []),
      ]);
      const usage = { inputTokens: tokens, outputTokens: 0, cost: 0 };
      return modelResult(id, { answers: Object.fromEntries(answers), usage, warnings });
    },
  };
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
