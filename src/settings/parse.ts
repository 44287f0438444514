import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { quote } from "../core/suggest.js";
import { chatLack, type DecisionsSettings, hasOwnEndpoint, namesProvider } from "./endpoint.js";
import { checkField, fieldNamed, type SettingValue, suggestField } from "./fields.js";

export interface Problem {
  line: number;
  /** What is wrong, and the fix on a second line. */
  message: string;
  /** `unreadable`: not JSONC, or ambiguous, so no program can edit it. `incomplete`: right so far, but lacking. */
  kind: "unreadable" | "wrong" | "incomplete";
}

export interface ParsedSettings {
  /** The settings that are right, by their dotted names. */
  values: Map<string, SettingValue>;
  problems: Problem[];
}

const SECTIONS = ["decisions", "nudge"];

export const describeProblem = (file: string, { line, message }: Problem): string => `${file}:${line}: ${message}`;

/** The members of one section, by their own names. */
export function sectionOf<Value>(values: ReadonlyMap<string, Value>, section: string): Record<string, Value> {
  const members = [...values].filter(([name]) => name.startsWith(`${section}.`));
  return Object.fromEntries(members.map(([name, value]) => [name.slice(section.length + 1), value]));
}

/** The setting that is of no use without another, if there is one. */
function lackOf(decisions: DecisionsSettings): { name: string; message: string } | undefined {
  if (hasOwnEndpoint(decisions) && decisions.model === undefined) {
    const fix = "Name it with `sayso config set decisions.model NAME`.";
    return { name: "decisions.endpoint", message: `an endpoint of your own needs a "model"\n${fix}` };
  }
  const message = namesProvider(decisions) && chatLack(decisions);
  if (message) return { name: decisions.wire ? "decisions.wire" : "decisions.provider", message };
  if (decisions.model === undefined || namesProvider(decisions)) return undefined;
  const fix = "Name one with `sayso config set decisions.provider NAME`, or unset the model.";
  return { name: "decisions.model", message: `"decisions.model" has no provider or endpoint\n${fix}` };
}

/** Reads the text of a settings file. No message repeats a value that could be a key. */
export function parseSettings(text: string): ParsedSettings {
  const values = new Map<string, SettingValue>();
  const problems: Problem[] = [];
  const offsets = new Map<string, number>();
  const report = (offset: number, message: string, kind: Problem["kind"] = "wrong"): void => {
    problems.push({ line: text.slice(0, offset).split(/\r\n?|\n/).length, message, kind });
  };

  function readMember(name: string, offset: number, node: Node, dotted: boolean): void {
    const field = fieldNamed(name);
    if (SECTIONS.includes(name)) {
      if (node.type === "object") readObject(node, `${name}.`);
      else report(offset, `"${name}" is not an object\nWrite its settings between braces.`);
    } else if (!field) report(offset, `${quote(name)} is no setting\n${suggestField(name)}`);
    else if (dotted) report(offset, `"${name}" is written with a dot\nNest it: "${name.replace(".", '": { "')}": … }.`);
    else {
      const problem = checkField(field, node.value);
      if (problem) report(offset, `"${name}" ${problem}`);
      else values.set(name, node.value);
    }
  }

  function readObject(object: Node, prefix: string): void {
    for (const { offset, children: [key, node] = [] } of object.children ?? []) {
      const name = `${prefix}${key?.value}`;
      if (offsets.has(name)) report(offset, `${quote(name)} is set twice\nKeep one of them.`, "unreadable");
      else if (node && node.type !== "null") readMember(name, offset, node, key?.value.includes("."));
      offsets.set(name, offset);
    }
  }

  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (text.includes("\0")) report(0, "the file is not UTF-8\nSave it as UTF-8.", "unreadable");
  else if (errors[0]) {
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
    const fix = "Write JSON, with straight double quotes. Comments are allowed.";
    report(errors[0].offset, `${cause.toLowerCase()}\n${fix}`, "unreadable");
  } else if (root?.type === "object") readObject(root, "");
  else if (root)
    report(root.offset, 'the settings are not an object\nWrite them as { "model": "local" }.', "unreadable");

  const lacking = problems.length === 0 && lackOf(sectionOf(values, "decisions"));
  if (lacking) report(offsets.get(lacking.name) ?? 0, lacking.message, "incomplete");
  return { values, problems };
}
