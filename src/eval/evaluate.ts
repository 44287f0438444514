import { setMaxListeners } from "node:events";
import { ask } from "../core/ask.js";
import { DecisionModelError, type FailureKind, messageOf } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import type { Input } from "../core/questions.js";
import { own } from "../core/records.js";
import { isOwnModel } from "../journal/drift.js";
import type { Report } from "./report.js";
import { type EvalRow, Tally } from "./tally.js";

/** The embedded model batches by length, so it does best with many calls to choose from. */
const IN_FLIGHT = { own: 256, hosted: 8 };
const FAILURES_IN_A_ROW = 20;
/** Failures that the next row would meet too. */
const LASTING: readonly FailureKind[] = ["auth", "quota", "unavailable"];

/** A cascade's id names both its models, and a hosted one among them sets the pace. */
const inFlightFor = ({ id }: DecisionModel): number =>
  String(id).split(" > ").every(isOwnModel) ? IN_FLIGHT.own : IN_FLIGHT.hosted;

/** One input and its labelled questions, which are asked in one call. */
export interface Case {
  input: Input;
  line: number;
  rows: EvalRow[];
}

export interface EvaluateOptions {
  concurrency?: number;
  maxError?: number;
  /** Hears how many cases are done. */
  onProgress?: (done: number) => void;
}

/** The first `limit` cases that labelled rows make. */
export async function* casesOf(rows: AsyncIterable<EvalRow>, limit = Number.POSITIVE_INFINITY): AsyncGenerator<Case> {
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

async function judge(
  model: DecisionModel,
  { input, line, rows }: Case,
  tally: Tally,
  signal: AbortSignal,
): Promise<void> {
  const questions = Object.fromEntries(rows.map(({ name, question }) => [name, question]));
  const { answers, sources, usage, warnings } = await ask(model, { input, questions }, { origin: "eval", signal });
  for (const row of rows) {
    tally.answered(row, own(answers, row.name) ?? { type: "refusal" }, own(sources, row.name) ?? { model: model.id });
  }
  tally.spent(usage);
  for (const warning of warnings) tally.warned(warning, line);
}

/**
 * Asks a model every case and reports how it did. A case that fails is counted and the rest go on. A failure that
 * would meet every case ends the run: it is thrown, or comes as `stopped` beside the report of the answers so far.
 */
export async function evaluate(
  model: DecisionModel,
  cases: AsyncIterable<Case> | Iterable<Case>,
  { concurrency = inFlightFor(model), maxError, onProgress }: EvaluateOptions = {},
): Promise<{ report: Report; stopped?: unknown }> {
  const tally = new Tally();
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const queue = (async function* () {
    yield* cases;
  })();
  let [done, failuresInARow] = [0, 0];
  let lastFailure: unknown;

  async function work(): Promise<void> {
    for await (const next of queue) {
      if (stop.signal.aborted) return;
      try {
        await judge(model, next, tally, stop.signal);
        failuresInARow = 0;
      } catch (error) {
        if (stop.signal.aborted) return;
        for (const row of next.rows) tally.failed(row, messageOf(error));
        lastFailure = error;
        const passing = error instanceof DecisionModelError && !LASTING.includes(error.kind);
        if (!passing || ++failuresInARow >= FAILURES_IN_A_ROW) stop.abort(error);
      }
      onProgress?.(++done);
    }
  }

  onProgress?.(0);
  await Promise.all(Array.from({ length: concurrency }, work));
  const report = tally.report(maxError);
  if (report.rows === 0) {
    throw (
      lastFailure ??
      new DecisionModelError(`${model.id} refused every row\nReword the question, or ask another model.`, {
        kind: "refused",
      })
    );
  }
  return { report, stopped: stop.signal.reason };
}
