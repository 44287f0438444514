import { answerFrom } from "../core/answers.js";
import { outcomesOf, type Question } from "../core/questions.js";
import type { StoredEntry } from "../models/learned/file.js";
import { distributionOf } from "../models/learned/head.js";
import { restoreHead, type StoredHead, storeHead } from "../models/learned/stored-head.js";
import { type Certificate, certify } from "../stats/certify.js";
import { type Mark, markOf } from "../stats/marks.js";
import { metricsOf } from "../stats/metrics.js";
import type { Sample } from "./examples.js";
import { fitHead, type Means } from "./fit-head.js";
import { holdOut, labelsToHold } from "./hold-out.js";
import { mapPaced } from "./pacing.js";

export interface QuestionOptions {
  /** Certifies the threshold that keeps the error under this share, on rows that are held out for it. */
  maxError?: number;
  /** The share of real input that fits no option but the catch-all. By default that of the rows, but at least 0.1; 0.3 if no row does. */
  catchAllShare?: number;
}

/** What was learned for one question. */
export interface QuestionReport {
  type: Question["type"];
  /** The distinct rows that the head was fitted on. Those that certified it are not among them. */
  rows: number;
  features: ("embeddings" | "ngrams" | "reader")[];
  /** Measured out of fold, on `rows` of the rows. Left out when no outcome has two examples. */
  crossValidated?: { rows: number; accuracy: number; ece: number };
  /** The options or levels that no row was labelled with. */
  withoutExamples: string[];
  /** With `maxError`. Its `moreLabels` counts all the labels needed, not only those that would be held out. */
  certificate?: Certificate;
}

type Row = Sample & { random: boolean };

interface Learned {
  rows: readonly Row[];
  head: StoredHead;
  /** Of answers out of fold. */
  marks: Mark[];
  certificate?: Certificate;
}

const markFor = (question: Question, distribution: readonly number[], label: number): Mark =>
  markOf({ answer: answerFrom(question, distribution), label: outcomesOf(question)[label] ?? label });

async function learnFrom(
  question: Question,
  rows: readonly Row[],
  options: QuestionOptions,
  means: Means,
): Promise<Learned> {
  const { head, checks } = await fitHead(question, rows, options.catchAllShare, means);
  const marks = await mapPaced(
    checks,
    ({ distribution, label }) => markFor(question, distribution, label),
    means.pause,
  );
  return { rows, head: storeHead(head), marks };
}

/** Marks the head as it will be read from the file, rounding and all. */
async function marksOn(held: readonly Row[], question: Question, stored: StoredHead, means: Means): Promise<Mark[]> {
  const head = restoreHead(stored, outcomesOf(question).length, held[0]?.embedding.length ?? 0);
  const scores = head.reader && (await means.read(held));
  const mark = ([index, row]: [number, Row]): Mark =>
    markFor(question, distributionOf(head, { ...row, reader: scores?.[index] }), row.label);
  return mapPaced([...held.entries()], mark, means.pause);
}

async function learnAndCertify(
  question: Question,
  rows: readonly Row[],
  options: QuestionOptions,
  means: Means,
): Promise<Learned> {
  const { maxError } = options;
  if (maxError === undefined) return learnFrom(question, rows, options, means);
  const { training, held } = holdOut(rows, maxError);
  let certificate = certify(
    held.map(() => ({ confidence: 1, correct: true })),
    maxError,
  );
  // If these rows could not pass even if all were right, there is no point in setting them aside.
  if (certificate.certified) {
    const learned = await learnFrom(question, training, options, means);
    certificate = certify(await marksOn(held, question, learned.head, means), maxError);
    if (certificate.certified) return { ...learned, certificate };
  }
  const random = rows.filter((row) => row.random).length;
  const moreLabels =
    certificate.moreLabels && labelsToHold(held.length + certificate.moreLabels, rows.length, random, maxError);
  return {
    ...(await learnFrom(question, rows, options, means)),
    certificate: { ...certificate, ...(moreLabels && { moreLabels }) },
  };
}

/** A question's entry in the learned file, and the report on it. The rows must come in a random order. */
export async function learnQuestion(
  { name, question, rows: all }: { name: string; question: Question; rows: readonly Row[] },
  options: QuestionOptions,
  means: Means,
): Promise<{ entry: StoredEntry; report: QuestionReport }> {
  const { rows, head, marks, certificate } = await learnAndCertify(question, all, options, means);
  const certified = certificate?.certified
    ? { threshold: certificate.threshold, maxError: certificate.maxError, rows: certificate.rows }
    : undefined;
  const { accuracy, ece } = metricsOf(marks);
  const seen = new Set(rows.map(({ label }) => label));
  const names = question.type === "score" ? question.levels : outcomesOf(question).map(String);
  const report: QuestionReport = {
    type: question.type,
    rows: rows.length,
    features: ["embeddings", ...(["ngrams", "reader"] as const).filter((feature) => head[feature])],
    ...(rows.length > seen.size && { crossValidated: { rows: marks.length, accuracy, ece } }),
    withoutExamples: names.filter((_, outcome) => !seen.has(outcome)),
    ...(certificate && { certificate }),
  };
  return { entry: { name, question, rows: rows.length, certified, head }, report };
}
