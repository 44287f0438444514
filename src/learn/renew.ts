import { ask } from "../core/ask.js";
import { FileError } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import type { Question } from "../core/questions.js";
import { quote } from "../core/suggest.js";
import type { LearnedFile, LearnedQuestion } from "../models/learned/file.js";
import { entryFor, mismatch } from "../models/learned/match.js";
import { modelOfFile } from "../models/learned/model.js";
import { readInput } from "../models/learned/reading.js";
import type { Embedder } from "../models/local/embedder.js";
import { concurrencyFor, runRows } from "../run/pool.js";
import { binomialTail } from "../stats/binomial.js";
import type { Certificate } from "../stats/certify.js";
import { markOf } from "../stats/marks.js";
import { certificateFor, isPickedOver, type Sampled } from "../stats/sample.js";
import type { LabelledRow } from "../tables/labelled-rows.js";
import { inputText } from "../text/input-text.js";

type Bound = LearnedQuestion["certified"];

export interface RenewOptions {
  maxError: number;
  onWarning?: (message: string) => void;
}

/** What fresh rows showed of one question. */
export interface Renewal {
  type: Question["type"];
  certificate: Certificate;
  /** What became of the file's threshold. It is withdrawn if the rows show that it does not hold. */
  threshold: "renewed" | "kept" | "withdrawn" | "none";
}

/** The chance that a threshold which holds is withdrawn. */
const DOUBT = 0.01;

function isRefuted({ threshold, maxError }: NonNullable<Bound>, answers: readonly Sampled[]): boolean {
  const kept = answers.filter(({ random, confidence }) => random && confidence >= threshold);
  return binomialTail(kept.filter(({ correct }) => correct).length, kept.length, 1 - maxError) <= DOUBT;
}

/** A bound for each of a file's questions, in their order, and a report on those that had rows. */
export async function renew(
  file: LearnedFile,
  [embedder, reader]: [Embedder, DecisionModel],
  rows: AsyncIterable<LabelledRow> | Iterable<LabelledRow>,
  { maxError, onWarning }: RenewOptions,
): Promise<{ bounds: Bound[]; reports: Record<string, Renewal> }> {
  if (!file.hasSeen) {
    throw new FileError(
      `${file.path} is too old to tell which rows it learned from\nIt keeps any certificate that it has. For a new one, make it again with \`sayso learn --max-error\`.`,
    );
  }
  // With no threshold, `certified` marks just the answers that one could cover.
  const open = { threshold: 0, maxError, rows: 0, windows: Number.POSITIVE_INFINITY };
  const questions = file.questions.map((entry) => ({ ...entry, certified: open }));
  const model = modelOfFile({ ...file, questions }, embedder, reader);
  const samples = new Map<LearnedQuestion, { answers: Sampled[]; longest: string }>();
  async function work(
    { input, name, question, label, time, random = true }: LabelledRow,
    signal: AbortSignal,
  ): Promise<undefined> {
    const entry = entryFor(file.questions, name, question);
    if (!entry) return void onWarning?.(`left out the rows of ${quote(name)}: ${mismatch(file.questions, question)}`);
    const sample = samples.get(entry) ?? { answers: [], longest: "" };
    samples.set(entry, sample);
    const { answers, sources } = await ask(
      model,
      { input, questions: { [name]: question } },
      { signal, truncate: true },
    );
    const { asRow } = await readInput(input, entry.reading);
    const [answer, source, text] = [answers[name], sources[name], inputText(asRow)];
    if (!source?.certified || !answer || answer.type === "refusal") return;
    sample.answers.push({ ...markOf({ answer, label }), random, time, source });
    if (random && !source.seen && !isPickedOver({ time, source }) && text.length > sample.longest.length)
      sample.longest = text;
  }
  await runRows(rows, work, { concurrency: concurrencyFor(model), characters: ({ input }) => inputText(input).length });
  if (samples.size === 0)
    throw new FileError(`no row has a label for a question of ${file.path}\nEach row needs an "input" and a "label".`);
  const bounds = file.questions.map(({ certified }) => certified);
  const reports: [string, Renewal][] = [];
  for (const [index, entry] of file.questions.entries()) {
    const sample = samples.get(entry);
    if (!sample) continue;
    const certificate = certificateFor(sample.answers, { maxError });
    let threshold: Renewal["threshold"] = entry.certified ? "kept" : "none";
    if (certificate.certified) {
      const windows = (await embedder.embedWindows([sample.longest]))[0]?.windows.length ?? 1;
      bounds[index] = { threshold: certificate.threshold, maxError, rows: certificate.rows, windows };
      threshold = "renewed";
    } else if (entry.certified && isRefuted(entry.certified, sample.answers)) {
      bounds[index] = undefined;
      threshold = "withdrawn";
    }
    reports.push([entry.name, { type: entry.question.type, certificate, threshold }]);
  }
  return { bounds, reports: Object.fromEntries(reports) };
}
