// Every network of the process takes its rows from here, one batch at a time, so a call can be put between any two.

export interface BatchRules<Row> {
  lengthOf(row: Row): number;
  /** The most tokens in a batch. More gains nothing, and keeps later calls waiting. */
  tokens: number;
  /** Whether rows of these lengths may share a batch. */
  alike(length: number, other: number): boolean;
}

interface Network extends BatchRules<unknown> {
  run(rows: unknown[]): Promise<unknown[]>;
}

interface Waiting {
  network: Network;
  row: unknown;
  length: number;
  line: Line;
  arrival: number;
  signal: AbortSignal | undefined;
  resolve(output: unknown): void;
  reject(reason: unknown): void;
}

/** One caller's rows, the oldest first. */
interface Line {
  caller: unknown;
  rows: Set<Waiting>;
  tokens: number;
}

const LOOK_AHEAD = 2048;
/** Callers that ask no more than this are served in the order in which they came, which makes for full batches. */
const FEW_TOKENS = 128;
/** Once so many tokens have gone before the oldest row, it has a turn, so that short calls cannot starve a long one. */
const MOST_OVERTAKING = 1024;

const callers = new WeakMap<AbortSignal, unknown>();
const lines = new Map<unknown, Line>();
let arrivals = 0;
let overtaking = 0;
let draining = false;

/** Says whose rows those with this signal are. Otherwise each signal is a caller of its own. */
export function assignCaller(signal: AbortSignal, caller: unknown): void {
  callers.set(signal, caller);
}

function leave(waiting: Waiting): void {
  const { line } = waiting;
  line.rows.delete(waiting);
  line.tokens -= waiting.length;
  if (line.rows.size === 0) lines.delete(line.caller);
}

const sizeClassOf = ({ tokens }: Line): number => Math.max(0, Math.ceil(Math.log2(tokens / FEW_TOKENS)));
const arrivalOf = ({ rows }: Line): number => rows.values().next().value?.arrival ?? 0;

/** The first row of these lines that is still wanted, and those that are nearest to it in length. */
function batchFrom(served: readonly Line[]): Waiting[] {
  const candidates: Waiting[] = [];
  let seen = 0;
  for (const { rows } of served) {
    for (const waiting of rows) {
      const { network, length } = candidates[0] ?? waiting;
      if (waiting.signal?.aborted) {
        leave(waiting);
        waiting.reject(waiting.signal.reason);
      } else if (++seen > LOOK_AHEAD) break;
      else if (waiting.network === network && network.alike(length, waiting.length)) candidates.push(waiting);
    }
  }
  const length = candidates[0]?.length ?? 0;
  candidates.sort((a, b) => Math.abs(a.length - length) - Math.abs(b.length - length));
  let total = 0;
  return candidates.filter((waiting, index) => {
    total += waiting.length;
    return index === 0 || total <= waiting.network.tokens;
  });
}

/** The turn goes to the callers that have least left to be read. */
function nextBatch(): Waiting[] {
  const byAge = [...lines.values()].sort((a, b) => arrivalOf(a) - arrivalOf(b));
  const sizes = byAge.map(sizeClassOf);
  const size = overtaking >= MOST_OVERTAKING ? sizes[0] : sizes.reduce((a, b) => Math.min(a, b));
  const batch = batchFrom(byAge.filter((_, index) => sizes[index] === size));
  overtaking = size === sizes[0] ? 0 : batch.reduce((sum, { length }) => sum + length, overtaking);
  return batch;
}

async function drain(): Promise<void> {
  while (lines.size > 0) {
    // Lets the calls and cancellations that came during the last run be heard.
    await new Promise(setImmediate);
    const batch = nextBatch();
    for (const waiting of batch) leave(waiting);
    try {
      const outputs = (await batch[0]?.network.run(batch.map(({ row }) => row))) ?? [];
      for (const [index, output] of outputs.entries()) batch[index]?.resolve(output);
    } catch (error) {
      for (const waiting of batch) waiting.reject(error);
    }
  }
  draining = false;
}

/** Gathers concurrent rows into batches for `run`. A row whose signal has aborted is never run. */
export function batched<Row, Output>(
  run: (rows: Row[]) => Promise<Output[]>,
  rules: BatchRules<Row>,
): (row: Row, signal?: AbortSignal) => Promise<Output> {
  const network: Network = { ...rules, run };
  return (row, signal) =>
    new Promise((resolve, reject) => {
      const caller = signal && (callers.get(signal) ?? signal);
      const line = lines.get(caller) ?? { caller, rows: new Set(), tokens: 0 };
      const length = rules.lengthOf(row);
      lines.set(caller, line);
      line.rows.add({ network, row, length, line, arrival: arrivals++, signal, resolve, reject });
      line.tokens += length;
      if (draining) return;
      draining = true;
      void drain();
    });
}
