import { extname } from "node:path";
import { FileError, InvalidRequestError } from "../core/errors.js";
import { parseJson } from "../text/parse-json.js";
import { jsonTable } from "./json-table.js";
import { jsonLines, jsonValues } from "./json-values.js";
import { isFolder, startsMail } from "./mail-files.js";
import { TABLE_FORMATS, type Table, type TableFormat, type TableOptions } from "./table.js";
import { byteChunks, decoded, nameOf, peek } from "./text-chunks.js";

const SAMPLE_CHARACTERS = 60_000;
const SAMPLE_BYTES = 4096;
const ZIP = "504b0304";
const OLD_EXCEL = "d0cf11e0";

/** The format that a path's extension names. */
export function formatOf(path: string): TableFormat | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  return extension === "ndjson" ? "jsonl" : TABLE_FORMATS.find((format) => format === extension);
}

/** Whether JSON is a value a line. People save either kind under either extension. */
function isLineByLine(start: string, format: TableFormat | undefined): boolean {
  const [first = "", second] = start.split("\n").filter((line) => line.trim() !== "");
  if (second === undefined) return format === "jsonl" && !first.trimStart().startsWith("[");
  return parseJson(first) !== undefined || (format === "jsonl" && !/^\s*(\[|\{\s*$)/.test(first));
}

/** Opens a table, or mail, from a file, a folder, or stdin for `-`. All but JSON and xlsx are read as the rows are used. */
export async function openTable(path: string, options: TableOptions = {}): Promise<Table> {
  const { name = nameOf(path), format = formatOf(name), encoding } = options;
  if (path === "-" && process.stdin.isTTY) {
    throw new InvalidRequestError("there are no rows on stdin\nName a file, or pipe the rows in.");
  }
  if (isFolder(path)) return (await import("./mail-table.js")).folderTable(path, options);
  const bytes = await peek(byteChunks(path), (head) => Buffer.concat(head).length >= SAMPLE_BYTES);
  const top = Buffer.concat(bytes.head);
  const signature = top.toString("hex", 0, 4);
  if (signature === OLD_EXCEL) {
    throw new FileError(`${name} is an .xls workbook, or has a password\nSave it as plain .xlsx or as CSV.`);
  }
  if (signature === ZIP || format === "xlsx") return (await import("./xlsx.js")).xlsxTable(name, bytes.all, options);
  if (format === "mbox" || format === "eml" || startsMail(top.toString("latin1"), format === undefined))
    return (await import("./mail-table.js")).mailTable(name, bytes.all, options);

  const text = await peek(decoded(bytes.all, name, encoding), (head) => head.join("").length >= SAMPLE_CHARACTERS);
  const start = text.head.join("");
  if (start.trim() === "") throw new FileError(`${name} is empty\nGive a table with at least one row.`);
  if (format ? format === "csv" || format === "tsv" : !/^\s*(\{\s*["}]|\[\s*[[{"\]])/.test(start)) {
    const { csvTable } = await import("./csv.js");
    return csvTable(name, { start, chunks: text.all }, { ...options, format });
  }
  const values = isLineByLine(start, format) ? jsonLines(text.all, name) : jsonValues(text.all, name);
  return jsonTable(name, values, { ...options, format });
}
