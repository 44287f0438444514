import { DecisionModelError, InvalidRequestError } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import { outcomesOf, type Question, type Questions } from "../core/questions.js";
import { quote } from "../core/suggest.js";
import { type Features, learnedFileText, type StoredEntry } from "../models/learned/file.js";
import { readerScores } from "../models/learned/reader-scores.js";
import type { Embedder } from "../models/local/embedder.js";
import { type LearnRow, type Lesson, lessonsFrom } from "./data-sets.js";
import type { Sample } from "./examples.js";
import type { Means } from "./fit-head.js";
import { learnQuestion, type QuestionOptions, type QuestionReport } from "./learn-question.js";
import { pacing } from "./pacing.js";

export interface LearnProgress {
  /** Embedding and reading count rows; fitting counts percent. */
  stage: "embedding" | "fitting" | "reading";
  done: number;
  total: number;
}

export interface LearnFileOptions extends QuestionOptions {
  rows: Iterable<LearnRow> | AsyncIterable<LearnRow>;
  /** For rows that carry no question of their own. */
  questions?: Questions;
  /** Aborting rejects with the signal's reason, and writes nothing. */
  signal?: AbortSignal;
  onProgress?: (progress: LearnProgress) => void;
}

export interface LearnResult {
  /** The learned file's text. */
  file: string;
  /** By question name. */
  reports: Record<string, QuestionReport>;
  warnings: string[];
}

export interface Teachers {
  embedder: Embedder;
  /** Left out where the reader is not to be tried. */
  reader?: { model: DecisionModel; feature: NonNullable<Features["reader"]> };
}

/** Enough for the model process to fill its batches, and few enough for progress to show. */
const AT_ONCE = { embedding: 512, reading: 16 };

/** Does `work` on the items a few at a time, with the next few always waiting, so that the model never idles. */
async function inTurns<T>(
  stage: keyof typeof AT_ONCE,
  items: readonly T[],
  work: (some: T[]) => Promise<unknown>,
  { onProgress }: LearnFileOptions,
): Promise<void> {
  let [taken, done] = [0, 0];
  const report = (): void =>
    items.length > AT_ONCE[stage] ? onProgress?.({ stage, done, total: items.length }) : undefined;
  const worker = async (): Promise<void> => {
    while (taken < items.length) {
      const some = items.slice(taken, taken + AT_ONCE[stage]);
      taken += some.length;
      await work(some);
      done += some.length;
      report();
    }
  };
  report();
  await Promise.all([worker(), worker()]);
}

async function embeddingsOf(
  lessons: readonly Lesson[],
  embedder: Embedder,
  options: LearnFileOptions,
  warn: (message: string) => void,
): Promise<Map<string, Float32Array>> {
  const embeddings = new Map<string, Float32Array>();
  // Texts of one length make the fullest batches.
  const texts = [...new Set(lessons.flatMap(({ rows }) => rows.map(({ text }) => text)))].sort(
    (a, b) => a.length - b.length,
  );
  let cut = 0;
  const embed = async (some: string[]): Promise<void> => {
    const vectors = await embedder.embed(some, { signal: options.signal, onCut: () => cut++ });
    for (const [index, vector] of vectors.entries()) embeddings.set(some[index] ?? "", vector);
  };
  await inTurns("embedding", texts, embed, options);
  if (cut > 0)
    warn(`${cut} of the texts are longer than the 256 tokens that are embedded\nPut what decides the answer first.`);
  return embeddings;
}

/** Reads each row once. A reader that cannot be had at all is done without, and `warn` hears why. */
function readerFor(
  question: Question,
  model: DecisionModel | undefined,
  options: LearnFileOptions,
  warn: (message: string) => void,
): Means["read"] {
  const known = new Map<string, Float32Array>();
  return async (rows) => {
    if (!model) return undefined;
    const read = async ({ text, input }: Sample): Promise<unknown> =>
      known.set(text, (await readerScores(model, input, question, options.signal)).scores);
    try {
      await inTurns(
        "reading",
        rows.filter(({ text }) => !known.has(text)),
        (some) => Promise.all(some.map(read)),
        options,
      );
    } catch (error) {
      if (!(error instanceof DecisionModelError && error.kind === "unavailable") || known.size > 0) throw error;
      warn(`the reader was not tried, since ${error.message}`);
      return undefined;
    }
    return rows.flatMap(({ text }) => known.get(text) ?? []);
  };
}

/** Why a question cannot be learned, if it cannot. */
function obstacle({ name, question, rows }: Lesson): string | undefined {
  const [first] = rows;
  if (!first) return `no row has a label for ${quote(name)}\nLabel some rows, at least one for each answer.`;
  if (outcomesOf(question).length === 1)
    return `${quote(name)} has one option, so there is nothing to learn\nGive it another.`;
  if (question.type === "choice" || rows.some(({ label }) => label !== first.label)) return undefined;
  return `every label of ${quote(name)} is ${outcomesOf(question)[first.label]}\nAdd rows with another answer.`;
}

function learnable(lessons: readonly Lesson[], warn: (message: string) => void): Lesson[] {
  const obstacles = lessons.flatMap((lesson) => obstacle(lesson) ?? []);
  if (obstacles.length === lessons.length) {
    throw new InvalidRequestError(obstacles[0] ?? "there are no labelled rows\nGive rows with an input and a label.");
  }
  for (const problem of obstacles) warn(`a question was left out: ${problem}`);
  for (const { name, repeats } of lessons) {
    if (repeats > 0)
      warn(`${repeats} of the rows of ${quote(name)} repeated another's text and label, and counted once`);
  }
  return lessons.filter((lesson) => obstacle(lesson) === undefined);
}

/** Learns every question that has labels. */
export async function learnFile(options: LearnFileOptions, { embedder, reader }: Teachers): Promise<LearnResult> {
  const { signal, onProgress } = options;
  const warnings = new Set<string>();
  const warn = (message: string): void => void warnings.add(message);
  const pause = pacing(signal);
  const lessons = learnable(await lessonsFrom(options.rows, options.questions ?? {}, pause), warn);
  const embeddings = await embeddingsOf(lessons, embedder, options, warn);
  const entries: StoredEntry[] = [];
  const reports: [string, QuestionReport][] = [];
  for (const [index, lesson] of lessons.entries()) {
    const report = (share: number): void =>
      onProgress?.({ stage: "fitting", done: Math.round((100 * (index + share)) / lessons.length), total: 100 });
    report(0);
    const rows = lesson.rows.map((row) => ({ ...row, embedding: embeddings.get(row.text) ?? new Float32Array() }));
    const read = readerFor(lesson.question, reader?.model, options, warn);
    const learned = await learnQuestion({ ...lesson, rows }, options, {
      embed: (texts) => embedder.embed(texts, { signal }),
      read,
      pause,
      report,
    });
    entries.push(learned.entry);
    reports.push([lesson.name, learned.report]);
    report(1);
  }
  const { id, revision, dimensions } = embedder;
  const features = {
    embedder: { id, revision, dimensions },
    reader: entries.some(({ head }) => head.reader) ? reader?.feature : undefined,
  };
  return { file: learnedFileText(features, entries), reports: Object.fromEntries(reports), warnings: [...warnings] };
}
