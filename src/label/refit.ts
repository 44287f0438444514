import type { Answer } from "../core/answers.js";
import { ask } from "../core/ask.js";
import type { Source } from "../core/model.js";
import type { Outcome, Question } from "../core/questions.js";
import { withLevelNamed } from "../learn/data-sets.js";
import { type LearnFileOptions, learnFile } from "../learn/learn-file.js";
import { pacing } from "../learn/pacing.js";
import { readLearnedFile } from "../models/learned/file.js";
import { modelOfFile } from "../models/learned/model.js";
import type { Embedder } from "../models/local/embedder.js";
import { localModel } from "../models/local/index.js";
import type { Certificate } from "../stats/certify.js";
import { markOf } from "../stats/marks.js";
import { certificateFor, type Sampled } from "../stats/sample.js";
import { readLabel } from "../tables/labels.js";
import type { PoolRow } from "./pool.js";

/** What the labels so far come to for one question. */
export interface Fit {
  /** How many labels the question had. */
  labels: number;
  answer(row: PoolRow): Promise<{ answer?: Answer; source?: Source }>;
  /** How many of the random rows it answers right. It learned from none of them. */
  measured: { rows: number; correct: number };
  /** What those rows would earn, for one who keeps looking. */
  outlook: Certificate;
  /** By row, surest first: the label that is likely wrong, and the outcome that is likelier. */
  disputed: Map<string, { label: Outcome; suggested: Outcome }>;
}

export interface RefitOptions extends Pick<LearnFileOptions, "verbatim" | "signal"> {
  embedder: Embedder;
  maxError: number;
}

/**
 * Learns as `learn` does, less the slow reader, from all but the random labels, and measures on the `fair` rows.
 * Undefined while there is too little to learn from.
 */
export async function refit(
  name: string,
  question: Question,
  pool: readonly PoolRow[],
  fair: ReadonlySet<PoolRow>,
  { embedder, maxError, verbatim, signal }: RefitOptions,
): Promise<Fit | undefined> {
  const labelled = pool.flatMap((row) => {
    const label = row.labels.get(name);
    return label ? { row, ...label } : [];
  });
  const taught = labelled.filter(({ random }) => !random);
  if (new Set(taught.map(({ value }) => String(value))).size < 2) return undefined;
  const rows = taught.map(({ row, value }) =>
    withLevelNamed({ id: row.key, input: row.input, question, label: value }),
  );
  const { file, reports } = await learnFile({ rows, truncate: true, verbatim, signal }, { embedder });
  const model = modelOfFile(readLearnedFile(file, "suggestions"), embedder, localModel());
  const answer: Fit["answer"] = async ({ input }) => {
    const result = await ask(model, { input, questions: { question } }, { signal, truncate: true });
    const given = result.answers.question;
    return { answer: given?.type === "refusal" ? undefined : given, source: result.sources.question };
  };
  const sample: Sampled[] = [];
  const pause = pacing(signal);
  for (const { row, value: label, random } of labelled) {
    const { answer: given, source } = fair.has(row) ? await answer(row) : {};
    if (given && source) sample.push({ ...markOf({ answer: given, label }), random, source });
    await pause();
  }
  const read = (label: Outcome): Outcome => readLabel(question, label, name).outcome;
  const disputes = Object.values(reports).flatMap(({ disputed }) => disputed);
  return {
    labels: labelled.length,
    answer,
    measured: { rows: sample.length, correct: sample.filter(({ correct }) => correct).length },
    outlook: certificateFor(sample, { maxError, watched: true }),
    disputed: new Map(
      disputes.map(({ id = "", label, suggested }) => [id, { label: read(label), suggested: read(suggested) }]),
    ),
  };
}
