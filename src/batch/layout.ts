// How a row and its answers are spelt in the output.
import { type Answer, outcomeOf, probabilityOfOutcome, type Refusal } from "../core/answers.js";
import { InvalidRequestError } from "../core/errors.js";
import type { Question, Questions } from "../core/questions.js";
import { own } from "../core/records.js";
import { quote } from "../core/suggest.js";
import type { Answered, Reply } from "../run/reply.js";
import { exactCells } from "../tables/exact-cells.js";
import { looseName } from "../tables/names.js";
import type { Row } from "../tables/table.js";
import { csvLine, type OutputFormat } from "../tables/write-rows.js";
import { escapedJson } from "../text/escaped-json.js";
import { outcomeText } from "../text/wording.js";
import { AND } from "./identity.js";
import { MOST_COLUMNS, type Source } from "./source.js";

export interface Layout {
  header: string;
  line(row: Row, reply: Reply): string;
  /** Says which added columns had to take another name. */
  warnings: string[];
}

const sentences = (message: string): string => message.replace(/\.?\n/g, ". ");

/** What a row gets. A row that failed has the error alone. */
function additions(reply: Reply): Omit<Answered, "usage"> & { error?: string } {
  if ("error" in reply) return { answers: {}, sources: {}, warnings: [], error: sentences(reply.error) };
  const refused = Object.keys(reply.answers).filter((name) => reply.answers[name]?.type === "refusal");
  return { ...reply, error: refused.length > 0 ? `refused: ${refused.map(quote).join(", ")}` : undefined };
}

/** Names added columns so that none is taken for one of the user's: `team` becomes `sayso_team` if need be. */
function namer(theirs: readonly string[], warnings: string[]): (name: string, suffixes?: string[]) => string[] {
  const taken = new Set(theirs.map(looseName));
  return (name, suffixes = [""]) => {
    let stem = name;
    for (let n = 1; suffixes.some((suffix) => taken.has(looseName(stem + suffix))); n++) {
      stem = `sayso${n > 1 ? n : ""}_${name}`;
    }
    if (stem !== name) warnings.push(`the name ${quote(name)} is taken, so what sayso adds is under ${quote(stem)}`);
    const names = suffixes.map((suffix) => stem + suffix);
    for (const added of names) taken.add(looseName(added));
    return names;
  };
}

const rounded = (value: number): number => Math.round(value * 1e4) / 1e4;

function answerCells(question: Question, answer: Answer | Refusal | undefined): unknown[] {
  if (!answer || answer.type === "refusal") return ["", "", ""];
  const outcome = outcomeOf(answer);
  const figure =
    answer.type === "score" ? answer.score : probabilityOfOutcome(answer, answer.type === "predicate" || outcome);
  return [
    outcomeText(outcome, question.type === "score" ? question.levels : undefined),
    rounded(figure),
    rounded(answer.confidence),
  ];
}

function csvLayout({ name, columns, isJson }: Source, questions: Questions, format: "csv" | "tsv"): Layout {
  if (isJson && columns.length > MOST_COLUMNS) {
    throw new InvalidRequestError(`${name} has over ${MOST_COLUMNS} different members\nWrite JSONL instead.`);
  }
  const warnings: string[] = [];
  const added = namer(columns, warnings);
  const errorColumn = added("error");
  const asked = Object.entries(questions);
  const answerColumns = asked.flatMap(([name, { type }]) =>
    added(name, ["", type === "score" ? "_score" : "_probability", "_confidence"]),
  );
  const aboutColumns = ["model", "certified", "warnings", "decision_id"].flatMap((name) => added(name));
  const ownCells = (row: Row): readonly unknown[] => {
    if (!isJson) return row.cells;
    const cells = exactCells(row);
    return columns.map((column) => cells.get(column));
  };
  return {
    header: csvLine([...columns, ...answerColumns, ...aboutColumns, ...errorColumn], format),
    line(row, reply) {
      const { id, answers, sources, warnings, error } = additions(reply);
      const cells = asked.flatMap(([name, question]) => answerCells(question, own(answers, name)));
      const models = [...new Set(Object.values(sources).map(({ model }) => model))].join(AND);
      const certified = models && outcomeText(Object.values(sources).every(({ certified }) => certified === true));
      const about = [models, certified, warnings.map(sentences).join("; "), id];
      return csvLine([...ownCells(row), ...cells, ...about, error], format);
    },
    warnings,
  };
}

/** A header as member names, which cannot be empty or repeated without losing a cell. */
function memberNames(columns: readonly string[]): string[] {
  const taken = new Set(columns);
  const used = new Set<string>();
  return columns.map((column, at) => {
    let name = column;
    if (column === "" || used.has(column)) {
      for (name = `${column || "column"}_${at + 1}`; taken.has(name); ) name += "_";
    }
    taken.add(name);
    used.add(name);
    return name;
  });
}

const jsonMembers = (names: readonly string[], values: readonly unknown[]): string =>
  names.map((name, at) => `${JSON.stringify(name)}:${JSON.stringify(values[at])}`).join(",");

function jsonlLayout({ columns, isJson }: Source): Layout {
  const warnings: string[] = [];
  const added = namer(columns, warnings);
  const members = ["answers", "sources", "warnings", "decision_id", "error"].flatMap((name) => added(name));
  const names = isJson ? undefined : memberNames(columns);
  // A row of JSON is copied as it was written, so that no number is rounded and no member moves.
  const ownMembers = ({ json, columns, cells }: Row): string =>
    json?.slice(1, -1).trim() ?? jsonMembers(names ?? columns, cells);
  return {
    header: "",
    line(row, reply) {
      const { id = null, answers, sources, warnings, error = null } = additions(reply);
      const theirs = ownMembers(row);
      const ours = jsonMembers(members, [answers, sources, warnings, id, error]);
      return escapedJson(`{${theirs}${theirs && ","}${ours}}\n`);
    },
    warnings,
  };
}

export const layoutOf = (source: Source, questions: Questions, format: OutputFormat): Layout =>
  format === "jsonl" ? jsonlLayout(source) : csvLayout(source, questions, format);
