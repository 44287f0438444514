import { open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Questions } from "../core/questions.js";
import { quote } from "../core/suggest.js";
import type { Reply } from "../run/reply.js";
import { type Counts, tallyOf } from "../run/tally.js";
import type { Asking } from "./ask-all.js";
import type { Layout, RowResult } from "./layout.js";
import type { Source } from "./source.js";
import type { Store } from "./store.js";
import { taskOf } from "./task.js";

const WRITE_CHARACTERS = 64 * 1024;
const POLL_MS = 20;

function resultOf(reply: Reply): RowResult {
  if ("error" in reply) return { answers: {}, error: reply.error.replace(/\.?\n/g, ". ") };
  const { id, answers } = reply;
  const refused = Object.keys(answers).filter((name) => answers[name]?.type === "refusal");
  return { id, answers, error: refused.length > 0 ? `refused: ${refused.map(quote).join(", ")}` : undefined };
}

interface Answers {
  source: Source;
  store: Store;
  asking: Asking;
  questions: Questions;
  layout: Layout;
  bom?: boolean;
}

/** Writes each row with the store's reply to it, and counts them. It reads the table for itself, behind the asking. */
export async function writeAnswers(path: string, answers: Answers): Promise<Counts> {
  const { source, store, asking, questions, layout, bom } = answers;
  const tally = tallyOf(questions);
  const file = await open(path, "w");
  try {
    let text = (bom ? "\ufeff" : "") + layout.header;
    let index = 0;
    for await (const row of source.rows()) {
      const task = taskOf(row, source.textColumns);
      while ("key" in task && !asking.isSettled(index, task)) await sleep(POLL_MS);
      index++;
      const reply = "error" in task ? task : (store.reply(task.key) ?? { error: "the row was not asked about" });
      tally.add(row.line, reply);
      text += layout.line(row, resultOf(reply));
      if (text.length < WRITE_CHARACTERS) continue;
      await file.appendFile(text);
      text = "";
    }
    await file.appendFile(text);
    // The store is deleted next, so these must be on the disk first.
    await file.sync();
  } finally {
    await file.close();
  }
  return tally.counts();
}
