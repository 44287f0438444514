import type { Question } from "../core/questions.js";
import type { Database } from "./database.js";

export interface Counts {
  answers: number;
  labelled: number;
  /** How many of the labelled were picked at random. */
  random: number;
}

/** A question under one name, and how much the journal holds of it. */
export interface QuestionSummary extends Counts {
  id: number;
  name: string;
  question: Question;
}

export const totals = (database: Database): Counts =>
  database.all<Counts>("SELECT answers, labelled, random FROM totals")[0] ?? { answers: 0, labelled: 0, random: 0 };

/** The questions with the most labels, then those asked most. */
export function topQuestions(database: Database, limit: number): QuestionSummary[] {
  return database
    .all<Counts & { id: number; name: string; question: string }>(
      "SELECT id, name, question, answers, labelled, random FROM questions ORDER BY labelled DESC, answers DESC LIMIT ?",
      limit,
    )
    .map((row) => ({ ...row, name: JSON.parse(row.name), question: JSON.parse(row.question) }));
}

/** The numbers of a question, one for each name that it was asked under. */
export function questionIds(database: Database, fingerprint: string): number[] {
  return database
    .all<{ id: number }>("SELECT id FROM questions WHERE fingerprint = ?", fingerprint)
    .map(({ id }) => id);
}
