import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { outcomeOf } from "../core/answers.js";
import { NO_TAGS, outcomesIn, outcomesOf, type Questions, type SingleOutcome } from "../core/questions.js";
import { mapValues, own } from "../core/records.js";
import { quote } from "../core/suggest.js";
import type { Answered } from "../run/reply.js";
import { type Counts, recurringText, Tally } from "../run/tally.js";
import { outcomeText } from "../text/wording.js";
import type { Asking } from "./ask-all.js";
import type { Layout } from "./layout.js";
import { type Source, taskOf } from "./source.js";
import type { Store } from "./store.js";

const POLL_MS = 20;
/** Fewer rows than this may well all have one answer. */
const ROWS_THAT_TELL = 5;

const NO_TEXT: Answered = {
  answers: {},
  sources: {},
  usage: { inputTokens: 0, outputTokens: 0 },
  warnings: ["the row has no text"],
};

export interface Written extends Omit<Counts, "warnings"> {
  /** Rows that have no text, where that is no failure. */
  empty: number;
  /** For each question, how many rows got each answer, or each tag and `none`. */
  spread: Record<string, Record<string, number>>;
  /** For each tags question, how many rows were answered, since one row may count under several tags. */
  tagged?: Record<string, number>;
  warnings: string[];
}

function oneSided([name, counts]: [string, Record<string, number>]): string[] {
  const [only, other] = Object.entries(counts).filter(([, count]) => count > 0);
  if (!only || other || only[1] < ROWS_THAT_TELL || Object.keys(counts).length === 1) return [];
  return [
    `every answer to ${quote(name)} is ${quote(only[0])}\nCheck the question's wording, and that --column names the text.`,
  ];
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
export async function writeAnswers(path: string, answers: Answers): Promise<Written> {
  const { source, store, asking, questions, layout, bom } = answers;
  const tally = new Tally();
  let empty = 0;
  const outcomes = mapValues(questions, () => new Map<SingleOutcome, number>());
  const tagged = new Map<string, number>();
  async function* lines(): AsyncGenerator<string> {
    yield (bom ? "\ufeff" : "") + layout.header;
    let index = 0;
    for await (const row of source.rows()) {
      const task = taskOf(row, source.textColumns);
      while ("key" in task && !asking.isSettled(index, task)) await sleep(POLL_MS);
      index++;
      if ("error" in task && task.isEmpty && source.allowsEmpty) {
        empty++;
        yield layout.line(row, NO_TEXT);
        continue;
      }
      const reply = "error" in task ? task : (store.reply(task.key) ?? { error: "the row was not asked about" });
      tally.add(row.line, reply);
      for (const [name, answer] of Object.entries("error" in reply ? {} : reply.answers)) {
        if (answer.type === "refusal") continue;
        const [counts, said] = [own(outcomes, name), outcomesIn(outcomeOf(answer))];
        for (const one of said.length > 0 ? said : [NO_TAGS]) counts?.set(one, (counts.get(one) ?? 0) + 1);
        if (answer.type === "tags") tagged.set(name, (tagged.get(name) ?? 0) + 1);
      }
      yield layout.line(row, reply);
    }
  }
  await pipeline(lines, createWriteStream(path));
  const spread = mapValues(questions, (question, name) => {
    const levels = question.type === "score" ? question.levels : undefined;
    const all = [...outcomesOf(question), ...(question.type === "tags" ? [NO_TAGS] : [])];
    return Object.fromEntries(all.map((it) => [outcomeText(it, levels), own(outcomes, name)?.get(it) ?? 0]));
  });
  const counts = tally.counts();
  const warnings = [...counts.warnings.map((it) => recurringText(it)), ...Object.entries(spread).flatMap(oneSided)];
  return { ...counts, empty, spread, ...(tagged.size > 0 && { tagged: Object.fromEntries(tagged) }), warnings };
}
