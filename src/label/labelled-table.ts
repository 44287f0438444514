// The source's rows and columns with the labels beside them, as `labelledRows` reads them.
import { applyEdits, modify } from "jsonc-parser";
import type { Outcome, Question } from "../core/questions.js";
import type { Label } from "../journal/entry.js";
import { seededRandom } from "../stats/random.js";
import { cellOf, recordOf } from "../tables/columns.js";
import type { Row } from "../tables/table.js";
import { csvLine, type OutputFormat } from "../tables/write-rows.js";
import { escapedJson } from "../text/escaped-json.js";
import { outcomeText } from "../text/wording.js";
import type { Source } from "./source.js";

export interface Labels {
  /** The label that was given here to a text, which stands before the file's own. */
  of(key: string, name: string): Label | undefined;
  /** The share of the file's rows that were picked at random. */
  randomShare: number;
}

const cellFor = (question: Question, value: Outcome, format: OutputFormat): unknown =>
  format === "jsonl" && question.type !== "score"
    ? value
    : outcomeText(value, question.type === "score" ? question.levels : undefined);

function jsonLine(row: Row, added: ReadonlyMap<string, unknown>): string {
  // A row of JSON stays as it was written, so that no number is rounded and no member moves.
  let json = row.json ?? JSON.stringify(recordOf(row));
  for (const [name, value] of added) json = applyEdits(json, modify(json, [name], value, {}));
  return `${escapedJson(json)}\n`;
}

export async function* labelledLines(source: Source, labels: Labels, format: OutputFormat): AsyncGenerator<string> {
  const { table, asked, randomColumn } = source;
  const ours = [...asked.map(({ column }) => column), randomColumn];
  const columns = [...table.columns, ...ours.filter((column) => !table.columns.includes(column))];
  if (format !== "jsonl") yield csvLine(columns, format);
  const drawn = new Set<string>();
  const random = seededRandom(1);
  for await (const { row, text, labels: own } of source.rows) {
    const added = new Map<string, unknown>();
    const all: Label[] = [];
    let isGivenHere = false;
    for (const { name, question, column } of asked) {
      const given = text && labels.of(text.key, name);
      const label = given ?? own.get(name);
      isGivenHere ||= given !== undefined;
      if (label) all.push(label);
      added.set(column, label ? cellFor(question, label.value, format) : (cellOf(row, column) ?? null));
    }
    let isRandom = all.length > 0 && all.every((label) => label.random);
    if (isRandom && isGivenHere && text) {
      // One copy of a text was drawn. Each other copy had the chance of any row.
      isRandom = !drawn.has(text.key) || random() < labels.randomShare;
      drawn.add(text.key);
    }
    added.set(randomColumn, format === "jsonl" ? isRandom : outcomeText(isRandom));
    if (format === "jsonl") yield jsonLine(row, added);
    else {
      const cells = columns.map((column, at) => (added.has(column) ? added.get(column) : row.cells[at]));
      yield csvLine([...cells, ...row.cells.slice(table.columns.length)], format);
    }
  }
}
