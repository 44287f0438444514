import { parseTree } from "jsonc-parser";
import type { Row } from "./table.js";

const MAY_BE_ROUNDED = /[\d.]{16}|\d[eE][-+]?\d{3}/;

/** A row's cells by column. Where parsing may have rounded a number, such as a 64-bit id, it is given as written. */
export function exactCells({ columns, cells, json }: Row): Map<string, unknown> {
  const exact = new Map(columns.map((column, at) => [column, cells[at]]));
  if (json === undefined || !MAY_BE_ROUNDED.test(json)) return exact;
  for (const { children: [name, value] = [] } of parseTree(json)?.children ?? []) {
    if (!name || !value || value.type === "string") continue;
    const written = json.slice(value.offset, value.offset + value.length);
    if (MAY_BE_ROUNDED.test(written)) exact.set(name.value, written);
  }
  return exact;
}
