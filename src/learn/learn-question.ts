import { type Answer, answerFrom } from "../core/answers.js";
import { outcomesOf, type Question } from "../core/questions.js";
import { startOf } from "../models/learned/features.js";
import type { StoredQuestion } from "../models/learned/file.js";
import { isUntaught, probabilitiesOf } from "../models/learned/model.js";
import { restoreHead, type StoredHead, storeHead } from "../models/learned/stored-head.js";
import type { Certificate } from "../stats/certify.js";
import { type Mark, markOf } from "../stats/marks.js";
import { metricsOf, type TagsF1, tagsF1 } from "../stats/metrics.js";
import { certificateFor, type Sampled } from "../stats/sample.js";
import { type EmbeddedRow, outcomesOfRow } from "./data-sets.js";
import { type Dispute, disputesOf } from "./disputes.js";
import type { FitContext } from "./fit-head.js";
import { fitTags } from "./fit-tags.js";
import { holdOut, labelsToHold } from "./hold-out.js";
import { fitForAnyLength } from "./long-texts.js";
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
  /** How many of those only a model labelled. No other figure of the report counts them. */
  modelLabelled?: number;
  features: ("embeddings" | "ngrams" | "reader")[];
  /** Measured out of fold, on `rows` of the rows. Left out when no outcome has two examples. */
  crossValidated?: { rows: number; accuracy: number; ece: number; f1?: TagsF1 };
  /** The labels among those that are likely wrong, surest first. */
  disputed: Dispute[];
  /** The options, tags or levels that no row was labelled with. */
  withoutExamples: string[];
  /** With `maxError`. Its `moreLabels` counts all the labels needed, not only those that would be held out. */
  certificate?: Certificate;
}

interface Learned {
  rows: readonly EmbeddedRow[];
  head: StoredHead;
  /** Of answers out of fold. */
  marks: Mark[];
  disputed: Dispute[];
  certificate?: Certificate;
  certified?: StoredQuestion["certified"];
}

function markFor(question: Question, answer: Answer, { label, tags }: EmbeddedRow): Mark {
  const outcomes = outcomesOf(question);
  return markOf({ answer, label: tags?.map((tag) => String(outcomes[tag])) ?? outcomes[label] ?? label });
}

/** The file has neither a name nor a revision yet. */
const [NEW, REPEATED] = [{ model: "" }, { model: "", seen: true }] as const;

async function learnFrom(
  question: Question,
  rows: readonly EmbeddedRow[],
  options: QuestionOptions,
  context: FitContext,
): Promise<Learned> {
  const { head, checks } = await (question.type === "tags"
    ? fitTags(question, rows, context)
    : fitForAnyLength(question, rows, options.catchAllShare, context));
  const marks = await mapPaced(
    checks.filter(({ row }) => row.places.length > 0),
    ({ row, distribution }) => markFor(question, answerFrom(question, distribution), row),
    context.pause,
  );
  return { rows, head: storeHead(head), marks, disputed: disputesOf(question, rows, checks) };
}

/** Marks the head as it will be read from the file, rounding and all, on the rows whose answers could be certified. */
async function marksOn(
  held: readonly EmbeddedRow[],
  question: Question,
  stored: StoredHead,
  context: FitContext,
): Promise<Map<EmbeddedRow, Mark>> {
  const head = restoreHead(stored, outcomesOf(question).length, held[0]?.embedding.length ?? 0);
  const parts = head.byStart ? held.map(startOf) : held;
  const scores = head.reader ? await context.read(parts) : [];
  const marks = new Map<EmbeddedRow, Mark>();
  for (const [index, row] of held.entries()) {
    if (row.cut || (head.reader && !scores[index])) continue;
    const part = parts[index] ?? row;
    const features = { ...part, sentences: await context.sentences(part), reader: scores[index] };
    const answer = answerFrom(question, probabilitiesOf(question, head, features));
    if (!isUntaught(head, question, answer)) marks.set(row, markFor(question, answer, row));
    await context.pause();
  }
  return marks;
}

async function learnAndCertify(
  question: Question,
  rows: readonly EmbeddedRow[],
  options: QuestionOptions,
  context: FitContext,
): Promise<Learned> {
  const { maxError } = options;
  if (maxError === undefined) return learnFrom(question, rows, options, context);
  const { training, held, repeats } = holdOut(rows, maxError);
  const allRight = held.map(() => ({ confidence: 1, correct: true, random: true, source: NEW }));
  let certificate = certificateFor(allRight, { maxError });
  // If these rows could not pass even if all were right, there is no point in setting them aside.
  if (certificate.certified) {
    const learned = await learnFrom(question, training, options, context);
    const marks = await marksOn([...new Set([...held, ...repeats])], question, learned.head, context);
    const sampled = (some: readonly EmbeddedRow[], source: Sampled["source"]): Sampled[] =>
      some.flatMap((row) => marks.get(row) ?? []).map((mark) => ({ ...mark, random: true, source }));
    certificate = certificateFor([...sampled(held, NEW), ...sampled(repeats, REPEATED)], { maxError });
    // Its own repeats are no fault of the table.
    if (!certificate.certified && certificate.obstacle === "seen") certificate.obstacle = undefined;
    if (certificate.certified) {
      const windows = held.reduce((most, row) => Math.max(most, row.windows), 1);
      const certified = { threshold: certificate.threshold, maxError, rows: certificate.rows, windows };
      return { ...learned, certificate, certified };
    }
  }
  const random = rows.filter((row) => row.draws > 0).length;
  const moreLabels =
    certificate.moreLabels && labelsToHold(held.length + certificate.moreLabels, rows.length, random, maxError);
  return {
    ...(await learnFrom(question, rows, options, context)),
    certificate: { ...certificate, ...(moreLabels && { moreLabels }) },
  };
}

/** A question's entry in the learned file, and the report on it. The rows must come in a random order. */
export async function learnQuestion(
  { name, question, rows: all }: { name: string; question: Question; rows: readonly EmbeddedRow[] },
  options: QuestionOptions,
  context: FitContext,
): Promise<{ entry: StoredQuestion; report: QuestionReport }> {
  const { rows, head, marks, disputed, certificate, certified } = await learnAndCertify(
    question,
    all,
    options,
    context,
  );
  const { accuracy, ece } = metricsOf(marks);
  const seen = new Set(rows.flatMap(outcomesOfRow));
  const names = question.type === "score" ? question.levels : outcomesOf(question).map(String);
  const modelLabelled = rows.filter(({ places }) => places.length === 0).length;
  const report: QuestionReport = {
    type: question.type,
    rows: rows.length,
    ...(modelLabelled > 0 && { modelLabelled }),
    features: ["embeddings", ...(["ngrams", "reader"] as const).filter((feature) => head[feature])],
    ...(rows.length > seen.size &&
      marks.length > 0 && { crossValidated: { rows: marks.length, accuracy, ece, ...tagsF1(marks) } }),
    disputed,
    withoutExamples: names.filter((_, outcome) => !seen.has(outcome)),
    ...(certificate && { certificate }),
  };
  return {
    entry: {
      name,
      question,
      order: question.type === "choice" || question.type === "tags" ? [...names] : undefined,
      rows: rows.length,
      certified,
      head,
    },
    report,
  };
}
