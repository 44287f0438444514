// jsonc-parser finds the places. Its own `modify` is not used, as that reformats neighbours and drops their comments.
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import { FileError } from "../core/errors.js";
import { MOST_LEVELS } from "./parse-json.js";

/** Where a value is in a file, such as `["hooks", "Stop", 0]`. */
export type Place = readonly (string | number)[];

/** The text of objects and lists that were empty before a value went in, for its removal to put back. */
export interface Blanks {
  keep(place: Place, text: string): void;
  /** Gives it once. */
  take(place: Place): string | undefined;
}

/** Errors leave the file to be named by the caller: "is not valid JSON…". */
function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  let depth = 0;
  const begin = (): void => {
    if (++depth > MOST_LEVELS) throw new FileError(`is nested over ${MOST_LEVELS} levels deep`);
  };
  visit(text, { onObjectBegin: begin, onArrayBegin: begin, onObjectEnd: () => depth--, onArrayEnd: () => depth-- });
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    const what = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    throw new FileError(`is not valid JSON: ${what.toLowerCase()} on line ${line}`);
  }
  if (tree && tree.type !== "object") throw new FileError("does not hold a JSON object");
  return tree;
}

function nodeAt(text: string, place: Place): Node | undefined {
  const tree = treeOf(text);
  return tree && findNodeAtLocation(tree, [...place]);
}

export function jsonAt(text: string, place: Place): unknown {
  const node = nodeAt(text, place);
  return node && structuredClone(getNodeValue(node));
}

const endOf = ({ offset, length }: Node): number => offset + length;
const sourceOf = (text: string, node: Node): string => text.slice(node.offset, endOf(node));
const splice = (text: string, from: number, to: number, put = ""): string => text.slice(0, from) + put + text.slice(to);
const lineBreakOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");
const indentUnitOf = (text: string): string => /^([ \t]+)"/m.exec(text)?.[1] ?? "  ";

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function written(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnitOf(text)).replaceAll("\n", lineBreakOf(text) + indent);
}

/** Where the comma after a member is, past any comments. */
function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** Adds a last member, laid out like the others. */
function append(text: string, container: Node, key: string | number, value: unknown): string {
  const last = container.children?.at(-1);
  const name = container.type === "object" ? `${JSON.stringify(key)}: ` : "";
  const spot = text.slice(0, endOf(container) - 1).trimEnd().length;
  const multiline = sourceOf(text, container).includes("\n");
  const outer = indentAt(text, container.offset);
  const ownLine = last && text.slice(container.offset, last.offset).includes("\n");
  const indent = ownLine ? indentAt(text, last.offset) : outer + indentUnitOf(text);
  const member =
    last && !multiline
      ? ` ${name}${JSON.stringify(value)}`
      : lineBreakOf(text) + indent + name + written(text, value, indent);
  if (!last) return splice(text, spot, spot, multiline ? member : member + lineBreakOf(text) + outer);
  if (commaAfter(text, last) !== undefined) return splice(text, spot, spot, `${member},`);
  return splice(splice(text, spot, spot, member), endOf(last), endOf(last), ",");
}

const nested = (place: Place, value: unknown): unknown =>
  place.reduceRight((inner, key) => (typeof key === "number" ? [inner] : { [key]: inner }), value);

/** Sets the value at a place, and makes what leads to it. An index past the end of a list appends. */
export function withJson(text: string, place: Place, value: unknown, blanks?: Blanks): string {
  let node = treeOf(text);
  if (!node) {
    const comments = text.trim() === "" || text.endsWith("\n") ? text : text + lineBreakOf(text);
    return comments + written(text, nested(place, value), "") + lineBreakOf(text);
  }
  for (const [depth, key] of place.entries()) {
    const reached = place.slice(0, depth);
    if (node.type !== (typeof key === "number" ? "array" : "object")) {
      throw new FileError(
        `has a "${reached.join(".")}" that is not ${typeof key === "number" ? "a list" : "an object"}`,
      );
    }
    // A host reads the last of two such members, and jsonc-parser finds the first.
    if (
      node.type === "object" &&
      (node.children ?? []).filter(({ children }) => children?.[0]?.value === key).length > 1
    ) {
      throw new FileError(`has "${[...reached, key].join(".")}" twice`);
    }
    const next: Node | undefined = findNodeAtLocation(node, [key]);
    if (!next) {
      if (node.children?.length === 0) blanks?.keep(reached, sourceOf(text, node));
      return append(text, node, key, nested(place.slice(depth + 1), value));
    }
    node = next;
  }
  return splice(text, node.offset, endOf(node), written(text, value, indentAt(text, node.offset)));
}

function cut(text: string, member: Node): string {
  const comma = commaAfter(text, member);
  const earlier = member.parent?.children?.findLast(({ offset }) => offset < member.offset);
  const rest = comma === undefined ? text : splice(text, comma, comma + 1);
  const from = text.slice(0, member.offset).trimEnd().length;
  const lineBefore = text.slice(text.lastIndexOf("\n", from - 1) + 1, from);
  // The line break before it may end a comment, and then goes only if another follows.
  const keepsBreak = lineBefore.includes("//") && !/^[ \t]*\r?\n/.test(rest.slice(endOf(member)));
  // A comment beside the member keeps the line, or it would seem to be about the member above.
  const gapToComment = /^[ \t]*(?=\/\/)/.exec(rest.slice(endOf(member)))?.[0];
  const keepsLine = gapToComment !== undefined && text.slice(from, member.offset).includes("\n");
  const without = keepsLine
    ? splice(rest, member.offset, endOf(member) + gapToComment.length)
    : splice(rest, keepsBreak ? member.offset : from, endOf(member));
  const stranded = comma === undefined && earlier ? commaAfter(text, earlier) : undefined;
  return stranded === undefined ? without : splice(without, stranded, stranded + 1);
}

/** Takes out the value at a place, and with it each object or list that was made to hold it. */
export function withoutJson(text: string, place: Place, blanks?: Blanks): string {
  const node = nodeAt(text, place);
  if (!node) return text;
  if (!node.parent) return text.slice(0, node.offset) + text.slice(endOf(node)).replace(/^\r?\n/, "");
  const outer = place.slice(0, -1);
  const rest = cut(text, node.parent.type === "property" ? node.parent : node);
  const container = nodeAt(rest, outer);
  if (!container || container.children?.length) return rest;
  const blank = blanks?.take(outer);
  const unspaced = (source: string): string => source.replace(/\s/g, "");
  const left = unspaced(sourceOf(rest, container));
  if (blank && unspaced(blank) === left) return splice(rest, container.offset, endOf(container), blank);
  // Anything between the brackets is a comment, and stays.
  return left.length > 2 ? rest : withoutJson(rest, outer, blanks);
}
