import { inExistingJournal } from "../../journal/database.js";
import type { Item } from "../../journal/entry.js";
import { type PickOrder, pick } from "../../journal/picks.js";
import { topQuestions, totals } from "../../journal/questions.js";
import { readSettings } from "../../settings/settings.js";
import type { Overview, ReviewItem } from "./shapes.js";

const MOST_QUESTIONS = 200;
const ITEMS_AT_ONCE = 20;
const SHOWN_CHARACTERS = 20_000;

export async function overview(): Promise<Overview> {
  const held = await inExistingJournal((database) => ({
    totals: totals(database),
    questions: topQuestions(database, MOST_QUESTIONS).map(({ question: { type, instructions }, ...rest }) => ({
      ...rest,
      type,
      instructions: instructions.slice(0, 300),
    })),
  }));
  return { recording: readSettings().journal, totals: { answers: 0, labelled: 0, random: 0 }, questions: [], ...held };
}

function shown({ input, ...item }: Item): ReviewItem {
  const text = typeof input === "string" ? input : JSON.stringify(input, null, 2);
  return { ...item, text: text.slice(0, SHOWN_CHARACTERS), unshown: Math.max(0, text.length - SHOWN_CHARACTERS) };
}

/** The next answers to label, after the first `skip`, which the reviewer has passed over. */
export async function reviewItems(order: PickOrder, question: number | undefined, skip: number): Promise<ReviewItem[]> {
  const items = await inExistingJournal((database) =>
    pick(database, order, { questionId: question }, ITEMS_AT_ONCE, skip),
  );
  return items?.map(shown) ?? [];
}
