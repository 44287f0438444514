// A batch's output, read back. It is the reverse of batch/layout.ts.
import { basename } from "node:path";
import { outcomeOf } from "../core/answers.js";
import { checkAnswer } from "../core/check-answer.js";
import { FileError, InvalidRequestError, messageOf } from "../core/errors.js";
import {
  choice,
  NO_TAGS,
  type Outcome,
  outcomesIn,
  outcomesOf,
  type Question,
  type Questions,
  tags,
} from "../core/questions.js";
import { isRecord, own } from "../core/records.js";
import { quote } from "../core/suggest.js";
import type { LearnedFile } from "../models/learned/file.js";
import { entryFor } from "../models/learned/match.js";
import { cellOf, isBlank } from "../tables/columns.js";
import { namesIn, readLabel, truthOf } from "../tables/labels.js";
import type { Row, Table } from "../tables/table.js";
import { cellText } from "../tables/write-rows.js";
import { outcomeText } from "../text/wording.js";

export interface Said {
  /** Places in the question's `answers`: one, or one for each tag. */
  picks: number[];
  confidence: number;
  certified: boolean;
  model: string;
}

/** A row with no text, where that was allowed, is `empty`. */
export type Result = Said | "failed" | "refused" | "empty";

export interface Asked {
  name: string;
  question: Question;
  /** What a row can be counted under, as people say it. */
  answers: string[];
  /** The confidence from which the learned file certifies. */
  threshold?: number;
  /** In an earlier file, the place in `answers` of all that the question no longer offers. */
  dropped?: number;
}

export interface AnsweredTable {
  /** Those of the questions that the table has answers to. */
  asked: Asked[];
  /** The table without what the batch added. */
  theirs: Table;
  /** One result for each of `asked`. */
  resultsIn(row: Row): Result[];
}

/** The columns that may be what a batch added as `name`, which it prefixes where that is taken. */
const addedAs = (columns: readonly string[], name: string): string[] =>
  columns.filter((column) => column === name || column.replace(/^sayso\d*_/, "") === name);

/** One of the columns that follow a batch's answers. Output that was answered again has a set of them for each batch. */
function following(columns: readonly string[], answers: string, name: string): string {
  const later = addedAs(columns.slice(columns.indexOf(answers) + 1), name);
  const isAnswer = (column: string): boolean => columns.includes(`${column}_confidence`);
  return later.find((column) => !isAnswer(column)) ?? addedAs(columns, name).findLast((one) => !isAnswer(one)) ?? "";
}

function picksOf({ answers, dropped = -1 }: Asked, outcome: Outcome): number[] {
  const placeOf = (name: string): number => (answers.includes(name) ? answers.indexOf(name) : dropped);
  const picks = outcomesIn(outcome).map((one) => (typeof one === "string" ? placeOf(one) : Number(one)));
  return picks.length === 0 ? [placeOf(NO_TAGS)] : [...new Set(picks)];
}

function picksInCell(asked: Asked, cell: string, column: string): number[] {
  const { question, answers, dropped } = asked;
  try {
    return picksOf(asked, readLabel(question, cell, quote(column)).outcome);
  } catch (error) {
    if (dropped === undefined) throw error;
    // A batch puts a quote before what a spreadsheet would take for a formula.
    const listed = question.type === "tags" ? namesIn(cell.replace(/^'/, ""), answers) : [];
    return [...answers.flatMap((name, at) => (listed.includes(name) ? at : [])), dropped];
  }
}

/** The question with the options that it had when this answer was given, where those may have been others. */
function asAnswered({ question, dropped }: Asked, given: unknown): Question {
  if (dropped === undefined || !isRecord(given) || !isRecord(given.probabilities)) return question;
  return (question.type === "tags" ? tags : choice)(question.instructions, Object.keys(given.probabilities));
}

const unanswered = (error: unknown): Result =>
  isBlank(error) ? "empty" : cellText(error).startsWith("refused: ") ? "refused" : "failed";

interface Reader extends Asked {
  columns: string[];
  read(row: Row): Result;
}

function cellsReader({ columns }: Table, asked: Asked, taken: readonly string[]): Reader | undefined {
  const isOurs = (column: string): boolean => !taken.includes(column) && columns.includes(`${column}_confidence`);
  const stem = addedAs(columns, asked.name).findLast(isOurs) ?? "";
  if (stem === "") return undefined;
  const about = ["model", "certified", "error"].map((name) => following(columns, stem, name));
  const names = [stem, `${stem}_confidence`, ...about];
  const places = names.map((name) => columns.lastIndexOf(name));
  const byText = new Map(asked.answers.map((answer, at) => [answer, [at]]));
  function read({ cells }: Row): Result {
    const [answer = "", figure = "", model = "", certified = "", error] = places.map((at) => cellText(cells[at]));
    if (isBlank(answer) && isBlank(figure)) return unanswered(error);
    // A spreadsheet may have saved the file again, with its own decimal sign.
    const confidence = Number(figure.replace(",", "."));
    if (isBlank(figure) || !(confidence >= 0 && confidence <= 1))
      throw new Error(`${quote(`${stem}_confidence`)} is no number from 0 to 1`);
    const picks = byText.get(answer) ?? picksInCell(asked, answer, stem);
    return { picks, confidence, certified: truthOf(certified) === true, model };
  }
  return { ...asked, columns: names, read };
}

function membersReader({ columns, sample }: Table, asked: Asked): Reader | undefined {
  const { name } = asked;
  const memberOf = (row: Row, column: string): unknown => {
    const cell = cellOf(row, column);
    return isRecord(cell) ? own(cell, name) : undefined;
  };
  const candidates = addedAs(columns, "answers").filter((column) => following(columns, column, "decision_id"));
  const isUnused = (column: string): boolean => sample.every((row) => cellText(cellOf(row, column)) === "{}");
  // The first rows may all have failed.
  const answers =
    candidates.findLast((column) => sample.some((row) => isRecord(memberOf(row, column)))) ??
    candidates.findLast(isUnused) ??
    "";
  if (answers === "") return undefined;
  const about = ["sources", "error", "warnings", "decision_id"].map((one) => following(columns, answers, one));
  const [sources = "", error = ""] = about;
  function read(row: Row): Result {
    const [given, source] = [memberOf(row, answers), memberOf(row, sources)];
    if (given === undefined) return unanswered(cellOf(row, error));
    const answer = checkAnswer("the batch", name, asAnswered(asked, given), given);
    if (answer.type === "refusal") return "refused";
    const { model, certified } = isRecord(source) ? source : {};
    // As a CSV has it, so that both give one report.
    const confidence = Math.round(answer.confidence * 1e4) / 1e4;
    return {
      picks: picksOf(asked, outcomeOf(answer)),
      confidence,
      certified: certified === true,
      model: cellText(model),
    };
  }
  return { ...asked, columns: [answers, ...about], read };
}

/**
 * A CSV says only whether all of a row's answers are certified. Where one is too unsure for that, each of the others
 * is held to the learned file's threshold.
 */
function certifiedApart(results: Result[], asked: readonly Asked[], model: string): Result[] {
  const passes = results.map((it, at) => typeof it === "object" && it.confidence >= (asked[at]?.threshold ?? 2));
  if (passes.every(Boolean)) return results;
  return results.map((it, at) =>
    typeof it === "object" && passes[at] && it.model === model ? { ...it, certified: true } : it,
  );
}

interface Origin {
  learned?: LearnedFile;
  /** Whether it is from before, when options and tags may have been others. */
  isEarlier?: boolean;
}

function askedOf(name: string, question: Question, { learned, isEarlier }: Origin): Asked {
  const levels = question.type === "score" ? question.levels : undefined;
  const names = outcomesOf(question).map((outcome) => outcomeText(outcome, levels));
  const threshold = learned && entryFor(learned.questions, name, question)?.certified?.threshold;
  const answers = question.type === "tags" ? [...names, NO_TAGS] : names;
  if (!isEarlier || question.type === "score" || question.type === "predicate")
    return { name, question, answers, threshold };
  return { name, question, answers: [...answers, "(no longer offered)"], threshold, dropped: answers.length };
}

export function answeredTable(table: Table, questions: Questions, origin: Origin): AnsweredTable {
  const found = new Map<string, Reader | undefined>();
  const added = (): string[] => [...found.values()].flatMap((reader) => reader?.columns ?? []);
  // A question named `sayso_team` has the first claim to that column.
  for (const [name, question] of Object.entries(questions).sort(([a], [b]) => b.length - a.length)) {
    const asked = askedOf(name, question, origin);
    found.set(name, table.isJson ? membersReader(table, asked) : cellsReader(table, asked, added()));
  }
  const readers = Object.keys(questions).flatMap((name) => found.get(name) ?? []);
  if (readers.length === 0) {
    throw new InvalidRequestError(
      `${table.name} has no answers to ${Object.keys(questions).map(quote).join(", ")}\nGive what \`sayso batch\` wrote, with the questions or the learned file that it was given.`,
    );
  }
  const ours = added();
  const columns = table.columns.filter((column) => !ours.includes(column));
  const isMail = columns.join().includes("id,date,from,to,cc,subject,body,attachments,labels");
  const model = origin.learned && !table.isJson ? basename(origin.learned.path) : undefined;
  return {
    asked: readers,
    theirs: { ...table, columns, textColumns: isMail ? ["subject", "body"] : undefined },
    resultsIn(row) {
      if (row.problem) throw new FileError(`${table.name} line ${row.line} ${row.problem}`);
      try {
        const results = readers.map(({ read }) => read(row));
        return model === undefined ? results : certifiedApart(results, readers, model);
      } catch (error) {
        throw new FileError(
          `${table.name} line ${row.line}: ${messageOf(error).split("\n")[0]}\nGive the questions that the batch was asked, or correct the row.`,
        );
      }
    },
  };
}
