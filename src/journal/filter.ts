import type { Parameter } from "./database.js";

/** Which entries, and which of their questions. What is left out is not narrowed. */
export interface Filter {
  /** An id, or its start. */
  id?: string;
  since?: Date;
  until?: Date;
  origin?: string;
  /** The model that was asked, or the one that answered. */
  model?: string;
  /** The question's name. */
  question?: string;
  questionId?: number;
  labelled?: boolean;
  /** Answers with a confidence under this. */
  below?: number;
  /** Words that the input holds, in any case of A to Z. */
  search?: string;
}

type Condition = [sql: string, ...parameters: Parameter[]];

/** A filter as SQL, over the answer `a`, its decision `d` and its question `q`. */
export function conditionsOf(filter: Filter): { sql: string; parameters: Parameter[] } {
  const { id, since, until, origin, model, question, questionId, labelled, below, search } = filter;
  const when = <T>(value: T | undefined, condition: (value: T) => Condition): Condition[] =>
    value === undefined ? [] : [condition(value)];
  const conditions: Condition[] = [
    ["1"],
    ...when(id?.toLowerCase(), (start) => ["d.id >= ? AND d.id < ?", start, `${start}~`]),
    ...when(since, (time) => ["d.time >= ?", time.getTime()]),
    ...when(until, (time) => ["d.time < ?", time.getTime()]),
    ...when(origin, (name) => ["d.origin = ?", name]),
    ...when(model, (name) => [
      "(d.asked = ? OR a.answerer IN (SELECT id FROM answerers WHERE asked = ? OR model = ?))",
      name,
      name,
      name,
    ]),
    ...when(question, (name) => ["q.name = ?", JSON.stringify(name)]),
    ...when(questionId, (number) => ["a.question = ?", number]),
    ...when(labelled, (is) => [is ? "a.label IS NOT NULL" : "a.label IS NULL"]),
    ...when(below, (confidence) => ["a.confidence < ?", confidence]),
    ...when(search, (text) => ["instr(lower(d.input), lower(?))", JSON.stringify(text).slice(1, -1)]),
  ];
  return {
    sql: conditions.map(([sql]) => sql).join(" AND "),
    parameters: conditions.flatMap(([, ...parameters]) => parameters),
  };
}
