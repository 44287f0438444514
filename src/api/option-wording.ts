// The commands' messages name flags. A program that gets one is told of its options instead.
import { SaysoError } from "../core/errors.js";
import { own } from "../core/records.js";
import { type Rule, SWITCH } from "./table-options.js";

/** A user's text, a command and a message that names both spellings stay as they are. */
const KEPT = /"(?:[^"\\\n]|\\.)*"|`[^`\n]*`|: sayso .*|: true, or --\w+/;
const FLAG = /(?<=^|[\s(])--(?<flag>[a-z]+(?:-[a-z]+)*)(?![\w/-]|\.\w)(?<value> \d+(?:\.\d+)?\b| FILE| IN,OUT)?/;
const PIECES = new RegExp(`${KEPT.source}|${FLAG.source}`, "g");

/** A message, with each flag that is one of these options spelt as the option. */
export const inOptions = (message: string, rules: Record<string, Rule>): string =>
  message.replace(PIECES, (piece, flag = "", value = "") => {
    const name = flag.replace(/-(.)/g, (_: string, letter: string) => letter.toUpperCase());
    const rule = own(rules, name);
    if (!rule) return piece;
    if (rule === SWITCH) return `\`${name}: true\`${value}`;
    if (value === " IN,OUT") return `\`${name}: [IN, OUT]\``;
    return /\d/.test(value) ? `\`${name}:${value}\`` : `\`${name}\``;
  });

/** Throws the error, which names options if it is one of sayso's. */
export function throwInOptions(error: unknown, rules: Record<string, Rule>): never {
  if (error instanceof SaysoError) {
    const message = inOptions(error.message, rules);
    error.stack = error.stack?.replace(error.message, () => message);
    error.message = message;
  }
  throw error;
}
