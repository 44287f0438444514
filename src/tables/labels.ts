import { InvalidRequestError } from "../core/errors.js";
import { NO_TAGS, type Outcome, type Question, TAG_SEPARATOR } from "../core/questions.js";
import { isRecord } from "../core/records.js";
import { quote, suggest } from "../core/suggest.js";
import { parseJson } from "../text/parse-json.js";
import { isBlank } from "./columns.js";
import { matchesOf } from "./names.js";

const YES = /^(y|yes|t|true|1([.,]0+)?)$/i;
const NO = /^(n|no|f|false|0([.,]0+)?)$/i;

/** A label without what typing and spreadsheets add: spaces, a full stop, or the `.0` of a whole number. */
const tidy = (text: string): string =>
  text
    .normalize("NFKC")
    .trim()
    .replace(/(?<=^-?\d{1,15})[.,]0+$|\.$/, "");

export const truthOf = (text: string): boolean | undefined =>
  YES.test(text) ? true : NO.test(text) ? false : undefined;

const isNumeral = (text: string): boolean => /^[-+]?\d+(\.\d+)?$/.test(text);

/** The index of the one name that a label spells. Numerals go by their value, since a loose match drops the minus. */
function indexIn(names: readonly string[], text: string): number | undefined {
  const exact = names.indexOf(text);
  if (exact >= 0) return exact;
  const plain = (name: string): string =>
    isNumeral(tidy(name)) ? String(Number(tidy(name))).replace("-", "−") : tidy(name);
  const matches = matchesOf(names.map(plain), plain(text));
  return matches.length === 1 ? matches[0] : undefined;
}

/** A list as Python prints it, which is how pandas saves one in a CSV. */
const PYTHON_LIST = /^\[\s*(?:(?:'[^']*'|"[^"]*")[,\s]*)+\]$/;

/**
 * The different labels in a cell: one, or a list of any length. A list may be written in a text, as JSON or by Python.
 * An object is its `name`, as in an issue's labels, or its `choices`, as in Label Studio.
 */
export function labelsIn(cell: unknown): string[] {
  if (isBlank(cell)) return [];
  if (Array.isArray(cell)) return [...new Set(cell.flatMap(labelsIn))];
  if (isRecord(cell))
    return "name" in cell || "choices" in cell ? labelsIn(cell.name ?? cell.choices) : [JSON.stringify(cell)];
  const text = String(cell).trim();
  if (PYTHON_LIST.test(text) && parseJson(text) === undefined)
    return labelsIn(text.match(/'[^']*'|"[^"]*"/g)?.map((quoted) => quoted.slice(1, -1)));
  const json = /^(\[|\{\s*"choices")/.test(text) ? parseJson(text) : undefined;
  return json === undefined ? [String(cell)] : labelsIn(json);
}

const isTagsLabel = (cell: unknown): boolean => Array.isArray(cell) || !isBlank(cell);

/** Whether a cell holds a label. For tags, an empty list is one. */
export const isLabel = ({ type }: Question, cell: unknown): boolean =>
  type === "tags" ? isTagsLabel(cell) : labelsIn(cell).length > 0;

/** A cell of a spreadsheet may also have a tag on each line. */
const BETWEEN_TAGS = new RegExp(`(${TAG_SEPARATOR.source}|\\n)`);

/** The names in a text. Where a tag's own name has a separator, the longest stretch that spells a tag is taken. */
export function namesIn(text: string, names: readonly string[]): string[] {
  const compound = names.filter((name) => BETWEEN_TAGS.test(name));
  const longest = Math.max(1, ...compound.map((name) => name.split(BETWEEN_TAGS).length));
  // Names at the even places, and what is between them at the odd ones.
  const pieces = text.split(BETWEEN_TAGS);
  const found = new Set<string>();
  for (let start = 0, length = longest; start < pieces.length; length -= 2) {
    const stretch = pieces
      .slice(start, start + length)
      .join("")
      .trim();
    if (length > 1 && indexIn(compound, stretch) === undefined) continue;
    if (stretch !== "") found.add(stretch);
    start += length + 1;
    length = longest + 2;
  }
  return [...found];
}

/** The tags that a label lists, in the question's order. */
function tagsOf(names: readonly string[], cell: unknown, place: string): string[] {
  const labels = typeof cell === "string" && names.includes(cell) ? [cell] : labelsIn(cell);
  const listed = labels.flatMap((label) => (names.includes(label) ? label : namesIn(label, names)));
  if (listed.length === 0 && (labels.length > 0 || !isTagsLabel(cell))) {
    throw new InvalidRequestError(`${place} has a label that names no tag\nFor no tags, write ${NO_TAGS}.`);
  }
  const indexes = listed.map((text) => {
    const index = indexIn(listed.length === 1 ? [...names, NO_TAGS] : names, text);
    if (index !== undefined) return index;
    throw new InvalidRequestError(`${place} has the label ${quote(text)}, which is no tag\n${suggest(text, names)}`);
  });
  return names.filter((_, index) => indexes.includes(index));
}

export interface ReadLabel {
  outcome: Outcome;
  /** Set when a score's label was a number, whose meaning depends on where counting starts. */
  counted?: boolean;
}

function levelOf(levels: readonly string[], text: string, first?: number): ReadLabel | string {
  const isWhole = /^\d+$/.test(tidy(text));
  const named = !isWhole || first === undefined ? indexIn(levels, text) : undefined;
  if (named !== undefined) return { outcome: named };
  if (!isWhole) return suggest(text, levels);
  // Else 0 would be counted and 1 named, and both be the lowest of "1" to "5".
  if (first === undefined && levels.some((level, at) => isNumeral(level) && Number(level) !== at)) {
    return `${suggest(text, levels)} If your labels count the levels from 0, add --levels-from 0.`;
  }
  const from = first ?? 0;
  const index = Number(tidy(text)) - from;
  if (index >= 0 && index < levels.length) return { outcome: index, counted: true };
  const hint = from === 0 && index === levels.length ? " If your ratings start at 1, add --levels-from 1." : "";
  return `Give a level's text, or its number from ${from} to ${levels.length - 1 + from}.${hint}`;
}

/**
 * The outcome that a label stands for. It spells it, as 3 or "3" does the level of that name; failing that, a number
 * counts the levels. With `levelsFrom`, the number of a score's lowest level, a number always counts.
 */
export function readLabel(question: Question, cell: unknown, place: string, levelsFrom?: number): ReadLabel {
  if (question.type === "tags") return { outcome: tagsOf(Object.keys(question.options), cell, place) };
  const written = typeof cell === "object" ? JSON.stringify(cell) : String(cell);
  // An answer's own name may look like a list.
  const answers = question.type === "score" ? question.levels : Object.keys(question.options ?? {});
  const labels = answers.includes(written) ? [written] : labelsIn(cell);
  if (labels.length > 1) {
    throw new InvalidRequestError(
      `${place} has ${labels.length} labels, ${labels.slice(0, 3).map(quote).join(", ")}, but the question has one answer\nKeep the right one.`,
    );
  }
  const [text = written] = labels;
  const reject = (what: string, fix: string): never => {
    throw new InvalidRequestError(`${place} has the label ${quote(text)}, which is ${what}\n${fix}`);
  };
  if (question.type === "predicate") {
    return { outcome: truthOf(tidy(text)) ?? reject("neither yes nor no", "Use yes or no, true or false, 1 or 0.") };
  }
  if (question.type === "score") {
    const level = levelOf(question.levels, text, levelsFrom);
    return typeof level === "string" ? reject("no level", level) : level;
  }
  const names = Object.keys(question.options);
  return { outcome: names[indexIn(names, text) ?? -1] ?? reject("no option", suggest(text, names)) };
}
