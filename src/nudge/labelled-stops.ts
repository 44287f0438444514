import { FileError, InvalidRequestError } from "../core/errors.js";
import { quote, suggest } from "../core/suggest.js";
import { cellOf, findColumn, isBlank } from "../tables/columns.js";
import { openTable } from "../tables/open-table.js";
import type { TableOptions } from "../tables/table.js";

/** The stop judge's classes follow this order. */
export const STOP_LABELS = ["done", "unfinished", "waiting"] as const;
export type StopLabel = (typeof STOP_LABELS)[number];

export interface LabelledStop {
  line: number;
  request: string;
  reply: string;
  label: StopLabel;
  /** The reply breaks off mid-work, which makes it easy to catch. */
  cutoff: boolean;
  /** The repository, as OWNER/NAME. */
  source?: string;
}

const COLUMNS = ["request", "reply", "label"];

/** A table's stops, and how many rows were left out for having no label. Other columns are never read. */
export async function readStops(
  path: string,
  options: TableOptions = {},
): Promise<{ stops: LabelledStop[]; unlabelled: number }> {
  const table = await openTable(path, { ...options, expected: COLUMNS });
  const missing = COLUMNS.find((column) => findColumn(table, column) === undefined);
  if (missing) {
    const fix = "Each stop needs a request, a reply, and a label: unfinished, waiting or done.";
    throw new InvalidRequestError(`${table.name} has no column ${quote(missing)}\n${fix}`);
  }
  const stops: LabelledStop[] = [];
  let unlabelled = 0;
  for await (const row of table.rows) {
    const place = `${table.name} line ${row.line}`;
    if (row.problem) throw new FileError(`${place} ${row.problem}`);
    const text = (column: string): string => {
      const cell = cellOf(row, column);
      if (isBlank(cell)) return "";
      if (typeof cell !== "object") return String(cell);
      throw new InvalidRequestError(`${place}: ${column} is not text\nGive it as one string.`);
    };
    const written = text("label").trim();
    const label = STOP_LABELS.find((known) => known === written.toLowerCase());
    if (label) {
      const cutoff = /^(?:true|yes|y|1|x)$/i.test(text("cutoff").trim());
      const source = text("source") || undefined;
      stops.push({ line: row.line, request: text("request"), reply: text("reply"), label, cutoff, source });
    } else if (written === "") unlabelled++;
    else throw new InvalidRequestError(`${place} has the label ${quote(written)}\n${suggest(written, STOP_LABELS)}`);
  }
  if (stops.length === 0) {
    throw new InvalidRequestError(`${table.name} has no labelled stops\nLabel each one unfinished, waiting or done.`);
  }
  return { stops, unlabelled };
}
