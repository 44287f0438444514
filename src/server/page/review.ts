import type { Input, Outcome } from "../../core/questions.js";
import type { Changed, LabelChange } from "../../journal/changes.js";
import { isOpenToDispute } from "../../journal/changes.js";
import { inExistingJournal } from "../../journal/database.js";
import type { Item } from "../../journal/entry.js";
import { selectItems } from "../../journal/items.js";
import { changeLabel } from "../../journal/labels.js";
import { pick } from "../../journal/picks.js";
import { topQuestions, totals } from "../../journal/questions.js";
import type { Labelling } from "../../label/labelling.js";
import { readSettings } from "../../settings/settings.js";
import { readLabel } from "../../tables/labels.js";
import type { Overview, ReviewItem } from "./shapes.js";
import type { Visit, Visits } from "./visits.js";

const MOST_QUESTIONS = 200;
/** Few, so that they are the latest model's choice, and leave some for the next person. */
const AT_ONCE = 4;
const SHOWN_CHARACTERS = 20_000;

/** What Review labels. */
export interface Reviewed {
  /** The next items, which the visit then holds. */
  next(visit: Visit, question: number | undefined): Promise<ReviewItem[]>;
  change(change: LabelChange): Promise<Changed>;
}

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

function shown(input: Input): Pick<ReviewItem, "text" | "unshown"> {
  const text = typeof input === "string" ? input : JSON.stringify(input, null, 2);
  return { text: text.slice(0, SHOWN_CHARACTERS), unshown: Math.max(0, text.length - SHOWN_CHARACTERS) };
}

export function journalReview(visits: Visits): Reviewed {
  const disputes = new WeakMap<Visit, Promise<Map<number, Outcome>>>();

  function held(visit: Visit, { input, answer, source, origin, time, ...item }: Item): ReviewItem {
    const { id, name, question, label, answerId } = item;
    visit.held.add(String(answerId));
    return {
      ...{ id, name, question, label, ...shown(input) },
      random: visit.order === "random",
      answer: answer.type === "refusal" ? undefined : answer,
      from: { origin, time, model: source.model },
    };
  }

  async function disputed(visit: Visit, question: number | undefined): Promise<ReviewItem[] | undefined> {
    const found = disputes.get(visit) ?? import("./learning.js").then(({ disputedIn }) => disputedIn(question));
    disputes.set(visit, found);
    const suggestions = await found;
    return inExistingJournal((database) => {
      const taken = visits.taken(visit);
      return [...suggestions]
        .filter(([answerId]) => !taken.has(String(answerId)))
        .flatMap(([answerId, suggested]) =>
          selectItems(database, "WHERE a.id = ?", answerId).map((item) => ({ item, suggested })),
        )
        .filter(({ item }) => isOpenToDispute(item.label))
        .slice(0, AT_ONCE)
        .map(({ item, suggested }) => ({
          ...held(visit, item),
          answer: undefined,
          suggested: readLabel(item.question, suggested, item.id).outcome,
        }));
    });
  }

  return {
    change: changeLabel,
    async next(visit, questionId) {
      const { order } = visit;
      if (order === "disputed") return (await disputed(visit, questionId)) ?? [];
      const items = await inExistingJournal((database) =>
        pick(database, order, { questionId }, AT_ONCE, [...visits.taken(visit)].map(Number)).map((item) =>
          held(visit, item),
        ),
      );
      return items ?? [];
    },
  };
}

export const fileReview = (labelling: Labelling, visits: Visits): Reviewed => ({
  change: (change) => labelling.change(change),
  async next(visit) {
    const holds = { taken: () => visits.taken(visit), hold: (key: string) => void visit.held.add(key) };
    return (await labelling.next(visit.order, AT_ONCE, holds)).map(({ row, ...offer }) => ({
      ...offer,
      ...shown(row.input),
      id: row.key,
      label: row.labels.get(offer.name),
      from: { line: row.line },
    }));
  },
});
