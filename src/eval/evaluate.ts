import { plainInput } from "../core/check-input.js";
import { SaysoError } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import type { Input } from "../core/questions.js";
import { concurrencyFor, runRows, type Work } from "../run/pool.js";
import { type Reply, replyTo } from "../run/reply.js";
import { recurringText } from "../run/tally.js";
import type { LabelledRow } from "../tables/labelled-rows.js";
import { inputText } from "../text/input-text.js";
import { Pairs } from "./baseline.js";
import type { Report } from "./report.js";
import { Scorecard } from "./scorecard.js";

/** One input and its labelled questions, which are asked in one call. */
export interface Case {
  input: Input;
  line: number;
  rows: LabelledRow[];
}

export interface EvaluateOptions {
  /** A second model, which is asked the same and compared. */
  baseline?: DecisionModel;
  concurrency?: number;
  maxError?: number;
  truncate?: boolean;
  verbatim?: boolean;
  signal?: AbortSignal;
  /** Hears how many cases are done. */
  onProgress?: (done: number) => void;
}

/** The first `limit` cases that labelled rows make. */
export async function* casesOf(
  rows: AsyncIterable<LabelledRow>,
  limit = Number.POSITIVE_INFINITY,
): AsyncGenerator<Case> {
  let open: Case | undefined;
  let count = 0;
  for await (const row of rows) {
    // A JSON array on one line has many rows with the same number.
    if (open?.line === row.line && open.input === row.input && open.rows.every(({ name }) => name !== row.name)) {
      open.rows.push(row);
      continue;
    }
    if (open) yield open;
    if (count++ === limit) return;
    open = { input: row.input, line: row.line, rows: [row] };
  }
  if (open) yield open;
}

export interface Evaluation {
  report: Report;
  /** The failure that ended the run early, if one did. */
  stopped?: unknown;
}

/**
 * Asks a model every case and reports how it did. A case that fails is counted and the rest go on. A failure that
 * would meet every case ends the run: it is thrown, or comes as `stopped` beside the report of the answers so far.
 */
export async function evaluate(
  model: DecisionModel,
  cases: AsyncIterable<Case> | Iterable<Case>,
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  const { baseline, maxError, truncate, verbatim, onProgress } = options;
  const { concurrency = Math.min(concurrencyFor(model), concurrencyFor(baseline ?? model)) } = options;
  const [scorecard, pairs] = [new Scorecard(), new Pairs()];
  let done = 0;
  async function work({ input, line, rows }: Case, signal: AbortSignal): ReturnType<Work> {
    const questions = Object.fromEntries(rows.map(({ name, question }) => [name, question]));
    const request = { ...plainInput(input), questions };
    const replyOf = (one: DecisionModel): Promise<Reply> =>
      replyTo(one, request, { origin: "eval", signal, truncate, verbatim });
    const [reply, theirs] = await Promise.all([replyOf(model), baseline && replyOf(baseline)]);
    scorecard.replied(line, rows, reply);
    if (theirs) for (const row of rows) pairs.add(row, theirs, reply);
    onProgress?.(++done);
    return "error" in reply ? reply : theirs && "error" in theirs ? theirs : "answered";
  }

  onProgress?.(0);
  const characters = ({ input }: Case): number => inputText(input).length;
  const stopped = await runRows(cases, work, { concurrency, characters, signal: options.signal }).catch(
    (error: unknown) => error,
  );
  options.signal?.throwIfAborted();
  const report = { ...scorecard.report({ maxError }), ...(baseline && { baseline: pairs.comparison(baseline.id) }) };
  if (report.rows > 0) return { report, stopped };
  const [failure] = report.failures;
  const refusal = `${model.id} refused every row\nReword the question, or ask another model.`;
  throw stopped ?? new SaysoError(failure ? recurringText(failure) : refusal);
}
