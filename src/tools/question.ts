import { InvalidRequestError } from "../core/errors.js";
import { isRecord, mapValues, own } from "../core/records.js";
import { suggest } from "../core/suggest.js";
import { decoded, membersOf } from "./arguments.js";

const MEMBERS: Record<string, readonly string[]> = {
  predicate: ["type", "name", "instructions", "options"],
  choice: ["type", "name", "instructions", "choices", "options", "catchAll", "examples"],
  score: ["type", "name", "instructions", "levels"],
  tags: ["type", "name", "instructions", "choices", "options"],
};

type Members = Record<string, unknown>;

/** A question as an agent wrote it, in the Decisions spelling or in sayso's own. */
export interface WrittenQuestion {
  /** In the Decisions spelling, without its name. */
  onWire: { type: string; instructions: unknown; choices?: Members[]; levels?: Members[] };
  /** What only sayso's spelling can say. */
  extras?: Members;
}

/** Options or levels, each of which may be its bare name. */
function entriesOf(list: unknown, key: "value" | "label", place: string): Members[] {
  if (!Array.isArray(list) || list.length === 0) {
    const problem = list === undefined ? "is missing" : Array.isArray(list) ? "is empty" : "is not an array";
    throw new InvalidRequestError(`${place} ${problem}\nGive [{"${key}": "…", "description": "…"}, …].`);
  }
  return list.map((entry, index) => {
    // A bare name may itself be JSON, such as "{}" or "12".
    const inner = decoded(entry);
    const isBare = !isRecord(entry) && !(isRecord(inner) && key in inner);
    return isBare ? { [key]: entry } : membersOf(inner, [key, "description"], `${place}[${index}]`, [key]);
  });
}

const listsIn = (examples: unknown): unknown => (isRecord(examples) ? mapValues(examples, decoded) : examples);

export function readQuestion(written: unknown, place: string): WrittenQuestion {
  const entry = decoded(written);
  if (!isRecord(entry)) {
    throw new InvalidRequestError(`${place} is not an object\nGive {"type": "predicate", "instructions": "…"}.`);
  }
  const type = typeof entry.type === "string" ? entry.type : "";
  const known = own(MEMBERS, type);
  if (!known) {
    const problem = entry.type === undefined ? "is missing" : "is an unknown type";
    throw new InvalidRequestError(`${place}.type ${problem}\n${suggest(type, Object.keys(MEMBERS))}`);
  }
  const required = type === "score" ? ["levels"] : [];
  const { instructions = "", choices, options, catchAll, examples, levels } = membersOf(entry, known, place, required);
  if (typeof instructions === "string" && instructions.trim() === "") {
    throw new InvalidRequestError(`${place}.instructions is missing\nSay what to decide, such as "Is it urgent?".`);
  }
  if (type === "predicate") {
    const sides = membersOf(options ?? {}, ["true", "false"], `${place}.options`);
    return { onWire: { type, instructions }, ...(Object.keys(sides).length > 0 && { extras: { options: sides } }) };
  }
  if (type === "score")
    return { onWire: { type, instructions, levels: entriesOf(levels, "label", `${place}.levels`) } };
  if (choices !== undefined && options !== undefined) {
    throw new InvalidRequestError(`${place} has both choices and options\nGive one of them.`);
  }
  const offered = choices ?? options;
  const list = isRecord(offered)
    ? Object.entries(offered).map(([value, description]) => ({ value, description }))
    : offered;
  return {
    onWire: { type, instructions, choices: entriesOf(list, "value", `${place}.choices`) },
    extras: {
      ...(catchAll !== undefined && { catchAll }),
      ...(examples !== undefined && { examples: listsIn(examples) }),
    },
  };
}
