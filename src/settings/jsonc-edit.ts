// jsonc-parser's own `modify` drops the comments beside a member that it removes, and moves those beside one that it adds.
import { applyEdits, createScanner, type Edit, type Node, parseTree } from "jsonc-parser";

const endOf = (node: Node): number => node.offset + node.length;
const insertion = (offset: number, content: string): Edit => ({ offset, length: 0, content });
const lineStart = (text: string, offset: number): number => text.lastIndexOf("\n", offset - 1) + 1;
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset)))?.[0] ?? "";
const nested = (path: readonly string[], value: unknown): unknown =>
  path.reduceRight((inner, name) => ({ [name]: inner }), value);

/** Where the comma that follows a member is, if one does. */
function commaAfter(text: string, member: Node | undefined): number | undefined {
  if (!member) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function addition(text: string, object: Node, name: string, value: unknown): Edit[] {
  const last = object.children?.at(-1);
  const close = endOf(object) - 1;
  const tail = text.slice(0, close).trimEnd().length;
  const comma = last && commaAfter(text, last) === undefined ? [insertion(endOf(last), ",")] : [];
  if (last && !text.slice(object.offset, close).includes("\n")) {
    return [...comma, insertion(tail, ` ${JSON.stringify(name)}: ${JSON.stringify(value)}`)];
  }
  const outer = indentAt(text, object.offset);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const indent = last ? indentAt(text, last.offset) : `${outer}  `;
  const lines = `\n${JSON.stringify(name)}: ${JSON.stringify(value, null, 2)}`.replaceAll("\n", newline + indent);
  return [...comma, { offset: tail, length: close - tail, content: lines + newline + outer }];
}

function removal(text: string, object: Node, member: Node): Edit[] {
  const members = object.children ?? [];
  const comma = commaAfter(text, member) ?? commaAfter(text, members[members.indexOf(member) - 1]);
  const start = lineStart(text, member.offset);
  const rest = /^,?[ \t]*(\r?\n)?/.exec(text.slice(endOf(member))) ?? [""];
  const wholeLine = rest[1] !== undefined && text.slice(start, member.offset).trim() === "";
  const from = wholeLine ? start : member.offset;
  const to = endOf(member) + rest[0].length - (wholeLine ? 0 : (rest[1]?.length ?? 0));
  const apart = comma !== undefined && (comma < from || comma >= to);
  return [
    { offset: from, length: to - from, content: "" },
    ...(apart ? [{ offset: comma, length: 1, content: "" }] : []),
  ];
}

function edits(text: string, object: Node, [name = "", ...rest]: readonly string[], value: unknown): Edit[] {
  const member = object.children?.find((child) => child.children?.[0]?.value === name);
  const held = member?.children?.[1];
  if (!member || !held) return value === undefined ? [] : addition(text, object, name, nested(rest, value));
  if (rest.length > 0 && held.type === "object") return edits(text, held, rest, value);
  if (value === undefined) return rest.length === 0 ? removal(text, object, member) : [];
  return [{ offset: held.offset, length: held.length, content: JSON.stringify(nested(rest, value)) }];
}

/** The text of a JSONC object with one member set, or taken out if `value` is undefined. All else stays as it is. */
export function withMember(text: string, path: readonly string[], value: unknown): string {
  const root = parseTree(text, [], { allowTrailingComma: true, allowEmptyContent: true });
  if (root) return applyEdits(text, edits(text, root, path, value));
  return value === undefined ? text : withMember(`${text.trimEnd()}\n{}\n`.trimStart(), path, value);
}
