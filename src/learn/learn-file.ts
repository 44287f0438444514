import { DecisionModelError, InvalidRequestError } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import { outcomesOf, type Question, type Questions } from "../core/questions.js";
import { quote } from "../core/suggest.js";
import { batchedEmbedding, readerScores, sentencesOf, type TextFeatures } from "../models/learned/features.js";
import { type Features, type LearnedFile, learnedFileText, type StoredQuestion } from "../models/learned/file.js";
import { storeProfile } from "../models/learned/profile.js";
import { storeSeen } from "../models/learned/seen.js";
import type { Embedder } from "../models/local/embedder.js";
import { runRows } from "../run/pool.js";
import { counted, oneLine } from "../text/wording.js";
import { type DataRow, type DataSet, dataSetsFrom, type LearnRow } from "./data-sets.js";
import type { FitContext } from "./fit-head.js";
import { learnQuestion, type QuestionOptions, type QuestionReport } from "./learn-question.js";
import { pacing } from "./pacing.js";

export interface LearnProgress {
  /** Fitting counts percent, and the others rows. */
  stage: "labelling" | "embedding" | "fitting" | "reading";
  done: number;
  total: number;
}

export interface LearnFileOptions extends QuestionOptions {
  rows: Iterable<LearnRow> | AsyncIterable<LearnRow>;
  /** For rows that carry no question of their own. */
  questions?: Questions;
  /** Learns from the start of a text that is too long to read, and does not refuse it. */
  truncate?: boolean;
  /** Reads mail and HTML as they are, as the file then does with every input. */
  verbatim?: boolean;
  /** The table's column or columns that the texts are from. The file remembers them, for the commands that read tables. */
  column?: string | readonly string[];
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

export interface Encoders {
  embedder: Embedder;
  /** Left out where the reader is not to be tried. */
  reader?: { model: DecisionModel; feature: NonNullable<Features["reader"]> };
}

/** Enough for the model process to fill its batches, and few enough for progress to show. */
const AT_ONCE = { embedding: 1024, reading: 32 };

/** Does `work` once for each text that `results` lacks, and keeps what it gives there. */
async function fill<Result>(
  results: Map<string, Result>,
  rows: readonly DataRow[],
  stage: keyof typeof AT_ONCE,
  work: (row: DataRow, signal: AbortSignal) => Promise<Result>,
  { signal, onProgress }: LearnFileOptions,
): Promise<void> {
  const missing = new Map(rows.filter(({ text }) => !results.has(text)).map((row) => [row.text, row]));
  // Texts of one length make the fullest batches, and one that is too long is refused before the rest is done.
  const longestFirst = [...missing.values()].sort((a, b) => b.text.length - a.text.length);
  const [concurrency, total] = [AT_ONCE[stage], missing.size];
  let done = 0;
  const report = (): unknown =>
    total > concurrency / 2 &&
    (done % (concurrency / 4) === 0 || done === total) &&
    onProgress?.({ stage, done, total });
  const workOn = async (row: DataRow, stop: AbortSignal): Promise<undefined> => {
    try {
      results.set(row.text, await work(row, stop));
    } catch (error) {
      if (!(error instanceof DecisionModelError && error.kind === "invalid_request")) throw error;
      throw new DecisionModelError(`in the row ${quote(oneLine(row.text, 40))}, ${error.message}`, error);
    }
    done++;
    report();
  };
  report();
  await runRows(longestFirst, workOn, { concurrency, signal, graceMs: 0, characters: ({ text }) => text.length });
}

/** Reads each row once. A reader that cannot be had, or cannot take the question, is done without, and `warn` hears why. */
function readerFor(
  question: Question,
  model: DecisionModel | undefined,
  options: LearnFileOptions,
  warn: (message: string) => void,
): FitContext["read"] {
  const known = new Map<string, Float32Array | undefined>();
  let isGivenUp = false;
  return async (rows) => {
    if (!model || isGivenUp) return [];
    const read = async ({ input }: DataRow, signal: AbortSignal): Promise<Float32Array | undefined> =>
      (await readerScores(model, input, question, { signal, truncate: options.truncate })).scores;
    try {
      await fill(known, rows, "reading", read, options);
    } catch (error) {
      const isUnusable = error instanceof DecisionModelError && ["unavailable", "invalid_request"].includes(error.kind);
      if (!isUnusable || known.size > 0) throw error;
      if (!isGivenUp) warn(`the reader was not tried, since ${error.message}`);
      isGivenUp = true;
    }
    return rows.map(({ text }) => known.get(text));
  };
}

/** Why a question cannot be learned, if it cannot. */
function obstacle({ name, question, rows }: DataSet): string | undefined {
  const [first] = rows;
  if (!first) return `no row has a label for ${quote(name)}\nLabel some rows, at least one for each answer.`;
  if (question.type === "tags") {
    if (rows.some(({ tags }) => String(tags) !== String(first.tags))) return undefined;
    return `every label of ${quote(name)} has the same tags\nAdd rows with other tags, or with none.`;
  }
  if (outcomesOf(question).length === 1)
    return `${quote(name)} has one option, so there is nothing to learn\nGive it another.`;
  if (question.type === "choice" || rows.some(({ label }) => label !== first.label)) return undefined;
  return `every label of ${quote(name)} is ${outcomesOf(question)[first.label]}\nAdd rows with another answer.`;
}

function learnable(dataSets: readonly DataSet[], warn: (message: string) => void): DataSet[] {
  const obstacles = dataSets.flatMap((dataSet) => obstacle(dataSet) ?? []);
  if (obstacles.length === dataSets.length) {
    throw new InvalidRequestError(obstacles[0] ?? "there are no labelled rows\nGive rows with an input and a label.");
  }
  for (const problem of obstacles) warn(`a question was left out: ${problem}`);
  for (const { name, repeats, warnings } of dataSets) {
    for (const warning of warnings) warn(warning);
    if (repeats > 0)
      warn(`${repeats} of the rows of ${quote(name)} repeated another's text and label, and taught once`);
  }
  return dataSets.filter((dataSet) => obstacle(dataSet) === undefined);
}

/** Learns every question that has labels. What a `teacher` was made from counts as this file's own. */
export async function learnFile(
  options: LearnFileOptions,
  { embedder, reader }: Encoders,
  teacher?: Pick<LearnedFile, "seen" | "pickedUntil">,
): Promise<LearnResult> {
  const { signal, truncate, verbatim, onProgress } = options;
  const warnings = new Set<string>();
  const warn = (message: string): void => void warnings.add(message);
  const pause = pacing(signal);
  const dataSets = learnable(await dataSetsFrom(options.rows, options.questions ?? {}, pause, verbatim), warn);
  const embed = batchedEmbedding(embedder.embedWindows);
  const embedded = new Map<string, TextFeatures>();
  const allRows = dataSets.flatMap(({ rows }) => rows);
  await fill(embedded, allRows, "embedding", ({ text }, stop) => embed(text, { signal: stop, truncate }), options);
  const cut = [...embedded.values()].filter((text) => text.cut).length;
  if (cut > 0) warn(`only the start of ${counted(cut, "text")} was read`);
  const entries: StoredQuestion[] = [];
  const reports: [string, QuestionReport][] = [];
  for (const [index, dataSet] of dataSets.entries()) {
    const report = (share: number): void =>
      onProgress?.({ stage: "fitting", done: Math.round((100 * (index + share)) / dataSets.length), total: 100 });
    report(0);
    // Every text was embedded above.
    const rows = dataSet.rows.map((row) => ({ ...row, ...(embedded.get(row.text) as TextFeatures) }));
    const read = readerFor(dataSet.question, reader?.model, options, warn);
    const learned = await learnQuestion({ ...dataSet, rows }, options, {
      embed: (texts) => embedder.embed(texts, { signal }),
      sentences: (row) => sentencesOf(embedder.embedWindows, row, dataSet.question.type, signal),
      read,
      pause,
      report,
    });
    const { head, ...about } = learned.entry;
    entries.push({ ...about, reading: dataSet.reading, head });
    reports.push([dataSet.name, learned.report]);
    report(1);
  }
  const { id, revision, dimensions } = embedder;
  const features = {
    embedder: { id, revision, dimensions },
    reader: entries.some(({ head }) => head.reader) ? reader?.feature : undefined,
  };
  const pickedUntil = dataSets
    .flatMap(({ picked }) => picked)
    .concat(teacher?.pickedUntil ?? [])
    .sort()
    .at(-1);
  const columns = options.column === undefined ? undefined : [options.column].flat();
  const profile = storeProfile(dataSets, (text) => embedded.get(text)?.embedding);
  const file = learnedFileText(features, entries, storeSeen(embedded.keys(), teacher?.seen), {
    pickedUntil,
    columns,
    profile,
  });
  return { file, reports: Object.fromEntries(reports), warnings: [...warnings] };
}
