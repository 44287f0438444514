import { tmpdir } from "node:os";
import type { DecisionRequest, Usage } from "../core/model.js";
import type { Questions } from "../core/questions.js";
import { loadSqlite } from "../journal/sqlite.js";
import { costOf, type Prices } from "../models/wrappers/budget.js";
import { type Recurring, Tally } from "../run/tally.js";
import { Scratch } from "./scratch.js";
import { openSource, type SourceOptions, taskOf } from "./source.js";

interface Preview extends Prices {
  /** The requests that a call would send, without their headers. None for a model on this machine. */
  requests(request: DecisionRequest): { url: string; body: unknown }[];
  /** About how many tokens the replies to a call have, where a model writes any. */
  replyTokens?(questions: Questions): number;
}

export interface DryRun {
  rows: number;
  /** The different texts, each of which is asked about once. */
  texts: number;
  /** Rows that would fail without being asked about. */
  failed: number;
  errors: Recurring[];
  estimate: Usage;
  /** The first request as it would be sent; without a `url`, as a model on this machine would get it. */
  request?: { url?: string; body: unknown };
  warnings: string[];
}

const BYTES_PER_TOKEN = 4;

export const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** A call may be several requests, each with the whole text. */
function requestsFor(preview: Preview, request: DecisionRequest): NonNullable<DryRun["request"]>[] {
  const sent = preview.requests(request);
  return sent.length > 0 ? sent : [{ body: request }];
}

/** What it takes to ask about `texts` texts, of `bytes` in all, as about the `first`. */
export function estimateOf(
  preview: Preview,
  first: DecisionRequest | undefined,
  { texts, bytes }: { texts: number; bytes: number },
): Usage {
  const all = first ? requestsFor(preview, first).map(({ body }) => sizeOf(body) - sizeOf(first.input)) : [];
  const sent = all.reduce((sum, besideInput) => sum + bytes + texts * besideInput, 0);
  const outputTokens = texts * ((first && preview.replyTokens?.(first.questions)) ?? 0);
  const usage = { inputTokens: Math.ceil(sent / BYTES_PER_TOKEN), outputTokens };
  return { ...usage, cost: preview.pricePerToken === undefined ? undefined : costOf(usage, preview) };
}

/** What a batch would do from its start. Nothing is sent, and nothing is left on the disk. */
export async function dryRun(preview: Preview, options: SourceOptions & { questions: Questions }): Promise<DryRun> {
  const { questions } = options;
  const scratch = new Scratch(tmpdir());
  // A million texts are told apart on the disk here too.
  const seen = new (loadSqlite())(":memory:");
  seen.exec("PRAGMA temp_store = FILE; CREATE TEMP TABLE seen (key TEXT PRIMARY KEY); BEGIN");
  const see = seen.prepare("INSERT OR IGNORE INTO seen VALUES (?)");
  try {
    const source = await openSource(options, scratch);
    const tally = new Tally();
    let first: DecisionRequest | undefined;
    const size = { texts: 0, bytes: 0 };
    for await (const row of source.rows()) {
      const task = taskOf(row, source.textColumns);
      if ("error" in task && !(task.isEmpty && source.allowsEmpty)) tally.add(row.line, task);
      if ("error" in task || see.run([task.key]).changes === 0) continue;
      first ??= { input: task.input, questions };
      size.texts++;
      size.bytes += sizeOf(task.input);
    }
    const { failed, errors } = tally.counts();
    const [estimate, request] = [estimateOf(preview, first, size), first && requestsFor(preview, first)[0]];
    return { rows: source.rowCount, texts: size.texts, failed, errors, estimate, request, warnings: source.warnings };
  } finally {
    seen.close();
    scratch.close();
  }
}
