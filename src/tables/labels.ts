import { InvalidRequestError } from "../core/errors.js";
import type { Outcome, Question } from "../core/questions.js";
import { quote, suggest } from "../core/suggest.js";
import { matchesOf } from "./columns.js";

const YES = /^(y|yes|t|true|1([.,]0+)?)$/i;
const NO = /^(n|no|f|false|0([.,]0+)?)$/i;

/** A label without what typing and spreadsheets add: spaces, a full stop, or the `.0` of a whole number. */
const tidy = (text: string): string =>
  text
    .normalize("NFKC")
    .trim()
    .replace(/(?<=^-?\d{1,15})[.,]0+$|\.$/, "");

const truthOf = (text: string): boolean | undefined => (YES.test(text) ? true : NO.test(text) ? false : undefined);

/** The index of the one name that a label spells. */
function indexIn(names: readonly string[], text: string): number | undefined {
  const exact = names.indexOf(text);
  if (exact >= 0) return exact;
  const matches = matchesOf(names.map(tidy), tidy(text));
  return matches.length === 1 ? matches[0] : undefined;
}

export interface ReadLabel {
  outcome: Outcome;
  /** Set when a score's label was a number, whose meaning depends on where counting starts. */
  counted?: boolean;
}

function levelOf(levels: readonly string[], cell: unknown, text: string, first?: number): ReadLabel | string {
  const isWhole = /^\d+$/.test(tidy(text));
  // A number in JSON is an index. Typed text that spells a level, such as "3" of "1" to "5", is that level.
  const spellsLevels = typeof cell === "string" && first === undefined;
  const named = !isWhole || spellsLevels ? indexIn(levels, text) : undefined;
  if (named !== undefined) return { outcome: named };
  if (!isWhole || (spellsLevels && levels.every((level) => /^\d+$/.test(level)))) return suggest(text, levels);
  const from = first ?? 0;
  const index = Number(tidy(text)) - from;
  if (index >= 0 && index < levels.length) return { outcome: index, counted: true };
  const hint = from === 0 && index === levels.length ? " If your ratings start at 1, add --levels-from 1." : "";
  return `Give a level's text, or its number from ${from} to ${levels.length - 1 + from}.${hint}`;
}

/** The outcome that a cell spells. `levelsFrom` is the number of a score's lowest level. */
export function readLabel(question: Question, cell: unknown, place: string, levelsFrom?: number): ReadLabel {
  const text = typeof cell === "object" ? JSON.stringify(cell) : String(cell);
  const reject = (what: string, fix: string): never => {
    throw new InvalidRequestError(`${place} has the label ${quote(text)}, which is ${what}\n${fix}`);
  };
  if (question.type === "predicate") {
    return { outcome: truthOf(tidy(text)) ?? reject("neither yes nor no", "Use yes or no, true or false, 1 or 0.") };
  }
  if (question.type === "score") {
    const level = levelOf(question.levels, cell, text, levelsFrom);
    return typeof level === "string" ? reject("no level", level) : level;
  }
  const names = Object.keys(question.options);
  return { outcome: names[indexIn(names, text) ?? -1] ?? reject("no option", suggest(text, names)) };
}
