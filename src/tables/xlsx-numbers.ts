// Programs write ids of 16 digits and more into a workbook as numbers, and the library can only give those rounded.
import { unzipSync, zipSync } from "fflate";

/** The opening tag of a cell whose value is such a number, with or without a formula. */
const LONG_NUMBER =
  /<((?:\w+:)?c)(\s[^<>]*)?>(?=\s*(?:<(?:\w+:)?f\b[^<>]*>(?:[^<]*<\/(?:\w+:)?f>)?\s*)?<(?:\w+:)?v>-?\d{16,}<)/g;

/** The workbook, with its long whole numbers marked as text. */
export function withLongNumbersAsText(workbook: Uint8Array): Uint8Array {
  const asText = (_: string, tag: string, attributes = ""): string =>
    `<${tag}${attributes.replace(/\st=["']n["']/, "")}${/\st=["'][^n]/.test(attributes) ? "" : ' t="str"'}>`;
  const parts = Object.entries(unzipSync(workbook)).map(([name, bytes]) => {
    if (!name.endsWith(".xml")) return [name, bytes];
    return [name, Buffer.from(Buffer.from(bytes).toString("latin1").replace(LONG_NUMBER, asText), "latin1")];
  });
  return zipSync(Object.fromEntries(parts), { level: 0 });
}
