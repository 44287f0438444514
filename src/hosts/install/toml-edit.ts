import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { FileError } from "../../core/errors.js";
import { at } from "../payload.js";

function parse(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new FileError(`is not valid TOML: ${error.message.toLowerCase()} on line ${error.lineNumber}`);
  }
}

/** The `[tables]` of this name, and those under it. */
function tablesUnder(text: string, name: readonly string[]): AST.TOMLTable[] {
  return parse(text)
    .body[0].body.filter((node) => node.type === "TOMLTable")
    .filter(({ resolvedKey }) => name.every((key, index) => resolvedKey[index] === key));
}

export const tomlTable = (text: string, name: readonly string[]): unknown =>
  at(getStaticTOMLValue(parse(text)), ...name);

// JSON's strings and numbers are TOML's too.
const written = (value: unknown): string =>
  Array.isArray(value) ? `[${value.map(written).join(", ")}]` : JSON.stringify(value);

function inlineError(name: readonly string[]): FileError {
  return new FileError(
    `has ${name[0]} inline, where sayso cannot edit it\nWrite each server as a [${name[0]}.NAME] table`,
  );
}

/** Sets one key of a table, which is added at the end if need be. */
export function withTomlTable(text: string, name: readonly string[], key: string, value: unknown): string {
  const lineBreak = text.includes("\r\n") ? "\r\n" : "\n";
  const line = `${key} = ${written(value)}`;
  const table = tablesUnder(text, name).find(({ resolvedKey }) => resolvedKey.length === name.length);
  if (table) {
    const old = table.body.find((pair) => getStaticTOMLValue(pair.key).join(".") === key);
    if (old) return text.slice(0, old.range[0]) + line + text.slice(old.range[1]);
    const spot = table.range[1] + text.slice(table.range[1]).search(/\r?\n|$/);
    return text.slice(0, spot) + lineBreak + line + text.slice(spot);
  }
  const added = `[${name.join(".")}]${lineBreak}${line}`;
  const body = text.trimEnd();
  const edited = body === "" ? added + lineBreak : body + lineBreak + lineBreak + added + text.slice(body.length);
  try {
    parse(edited);
  } catch {
    throw inlineError(name);
  }
  return edited;
}

export function withoutTomlTable(text: string, name: readonly string[]): string {
  const tables = tablesUnder(text, name);
  if (tables.length === 0) throw inlineError(name);
  return tables.reduceRight((rest, { range: [start, end] }) => {
    const before = rest.slice(0, start).trimEnd();
    return before + (before === "" ? rest.slice(end).trimStart() : rest.slice(end));
  }, text);
}
