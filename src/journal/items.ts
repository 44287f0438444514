import { topIndex } from "../core/confidence.js";
import type { Question } from "../core/questions.js";
import type { Database, Parameter } from "./database.js";
import type { Item } from "./entry.js";

/** An item as it is stored: its texts as JSON, its times in milliseconds. */
interface ItemRow
  extends Pick<Item, "id" | "origin" | "answerId" | "questionId" | "drawn">,
    Record<"input" | "name" | "question" | "answer" | "source" | "labelSource", string>,
    Record<"time" | "labelTime" | "random", number> {
  label: string | null;
  local: number | null;
}

export const isoTime = (milliseconds: number): string => new Date(milliseconds).toISOString();

/** Parses each distinct text once: the items of a page mostly share their question. */
function sharingParser(): <T>(text: string) => T {
  const parsed = new Map<string, ReturnType<typeof JSON.parse>>();
  return (text) => {
    if (!parsed.has(text)) parsed.set(text, JSON.parse(text));
    return parsed.get(text);
  };
}

const withLevel = (answer: Item["answer"], question: Question): Item["answer"] =>
  answer.type === "score" && question.type === "score"
    ? { ...answer, level: question.levels[topIndex(answer.probabilities)] }
    : answer;

/** The items that `clauses` pick, in which `a` is the answer, `d` its decision and `q` its question. */
export function selectItems(database: Database, clauses: string, ...parameters: Parameter[]): Item[] {
  const parse = sharingParser();
  const rows = database.all<ItemRow>(
    `SELECT d.id, d.time, d.origin, d.input, a.id AS answerId, q.name, q.id AS questionId, q.question, a.answer, a.source,
       a.label, a.label_source AS labelSource, a.label_time AS labelTime, a.random, a.drawn,
       (SELECT local FROM answerers WHERE id = a.answerer) AS local
     FROM answers a CROSS JOIN decisions d ON d.seq = a.decision CROSS JOIN questions q ON q.id = a.question ${clauses}`,
    ...parameters,
  );
  return rows.map((row) => ({
    id: row.id,
    time: isoTime(row.time),
    origin: row.origin,
    input: parse(row.input),
    answerId: row.answerId,
    name: JSON.parse(row.name),
    questionId: row.questionId,
    question: parse(row.question),
    answer: withLevel(JSON.parse(row.answer), parse(row.question)),
    source: JSON.parse(row.source),
    drawn: row.drawn,
    isVendors: row.local === 0,
    ...(row.label !== null && {
      label: {
        value: JSON.parse(row.label),
        source: JSON.parse(row.labelSource),
        random: row.random === 1,
        time: isoTime(row.labelTime),
      },
    }),
  }));
}
