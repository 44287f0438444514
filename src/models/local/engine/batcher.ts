interface Waiting<Row, Output> {
  row: Row;
  length: number;
  signal: AbortSignal | undefined;
  resolve(output: Output): void;
  reject(reason: unknown): void;
}

export interface BatchRules<Row> {
  lengthOf(row: Row): number;
  /** The most tokens in a batch. More gains nothing, and keeps later calls waiting. */
  tokens: number;
  /** Whether rows of these lengths may share a batch. */
  alike(length: number, other: number): boolean;
}

const LOOK_AHEAD = 2048;

/** Gathers concurrent rows into batches: the row that has waited longest, and those nearest to it in length. */
export function batched<Row, Output>(
  run: (rows: Row[]) => Promise<Output[]>,
  { lengthOf, tokens, alike }: BatchRules<Row>,
): (row: Row, signal?: AbortSignal) => Promise<Output> {
  const queue = new Set<Waiting<Row, Output>>();
  let draining = false;

  function nextBatch(): Waiting<Row, Output>[] {
    const candidates: Waiting<Row, Output>[] = [];
    let seen = 0;
    for (const waiting of queue) {
      if (waiting.signal?.aborted) {
        queue.delete(waiting);
        waiting.reject(waiting.signal.reason);
      } else if (++seen > LOOK_AHEAD) break;
      else if (alike((candidates[0] ?? waiting).length, waiting.length)) candidates.push(waiting);
    }
    const length = candidates[0]?.length ?? 0;
    candidates.sort((a, b) => Math.abs(a.length - length) - Math.abs(b.length - length));
    let total = 0;
    return candidates.filter((waiting, index) => {
      total += waiting.length;
      return index === 0 || total <= tokens;
    });
  }

  async function drain(): Promise<void> {
    while (queue.size > 0) {
      // Lets the calls and cancellations that came during the last run be heard.
      await new Promise(setImmediate);
      const batch = nextBatch();
      for (const waiting of batch) queue.delete(waiting);
      try {
        const outputs = batch.length > 0 ? await run(batch.map(({ row }) => row)) : [];
        for (const [index, output] of outputs.entries()) batch[index]?.resolve(output);
      } catch (error) {
        for (const waiting of batch) waiting.reject(error);
      }
    }
    draining = false;
  }

  return (row, signal) =>
    new Promise((resolve, reject) => {
      queue.add({ row, length: lengthOf(row), signal, resolve, reject });
      if (draining) return;
      draining = true;
      void drain();
    });
}
