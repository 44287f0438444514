import { fittedOn } from "../models/stop-judge/index.js";
import { STOP_JUDGE_ID } from "../models/stop-judge/stop-input.js";
import { type JudgedStop, judgeAll, reportOn, type StopReport } from "../nudge/evaluate.js";
import { readStops } from "../nudge/labelled-stops.js";
import { policyFrom, resolveJudge } from "../resolve/stop-judge.js";
import { concurrencyFor } from "../run/pool.js";
import type { TableOptions } from "../tables/table.js";

export interface EvaluateStopsOptions extends Pick<TableOptions, "encoding" | "format" | "sheet"> {
  model?: string;
  threshold?: number;
  concurrency?: number;
  /** Of each file. */
  limit?: number;
  onProgress?: (done: number, total: number) => void;
}

/** The report on all files together, and on each. */
export interface StopEvaluation extends StopReport {
  model: string;
  threshold: number;
  files: (StopReport & { file: string })[];
  warnings: string[];
}

/** Nobody is waiting at a prompt, so a judge may take its time, and retry. */
const PATIENCE_MS = 600_000;

export async function evaluateStops(paths: readonly string[], options: EvaluateStopsOptions): Promise<StopEvaluation> {
  const { model, threshold, limit, onProgress } = options;
  const warnings: string[] = [];
  const tables = [];
  // Every file is read first, so that a wrong line costs no call.
  for (const file of paths) {
    const { stops, unlabelled } = await readStops(file, options);
    if (unlabelled > 0) warnings.push(`left out ${unlabelled} of the rows of ${file}, which have no label`);
    tables.push({ file, stops: stops.slice(0, limit) });
  }
  const judge = await resolveJudge({ model }, { many: true });
  const policy = { ...policyFrom({ threshold, maxPerTurn: 1, timeoutMs: PATIENCE_MS }), judge: async () => judge };
  const stops = tables.flatMap((table) => table.stops);
  const { concurrency = concurrencyFor(judge) } = options;
  let done = 0;
  const judged = await judgeAll(stops, policy, { concurrency, onJudged: () => onProgress?.(++done, stops.length) });

  const rest = [...judged];
  const parts = tables.map(({ file, stops }): [string, JudgedStop[]] => [file, rest.splice(0, stops.length)]);
  for (const [file, part] of parts) {
    const failure = part.find(({ verdict }) => verdict.error);
    if (failure) warnings.push(`${file} line ${failure.line}: ${failure.verdict.error}`);
  }
  const seen = stops.filter(({ source = "" }) => judge.id === STOP_JUDGE_ID && fittedOn.includes(source)).length;
  if (seen > 0) {
    warnings.push(
      `${seen} of these stops are from repositories that the stop judge was fitted on, so the figures flatter it\ndocs/measurements.md has its figures on repositories that it had not seen.`,
    );
  }
  const files = parts.map(([file, part]) => ({ file, ...reportOn(part) }));
  return { model: judge.id, threshold: policy.threshold, ...reportOn(judged), files, warnings };
}
