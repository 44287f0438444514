import type { Input, Question } from "../core/questions.js";
import { isRecord } from "../core/records.js";
import { redact } from "../text/redact.js";
import type { Entry } from "./entry.js";

/** A member's name can be all that gives a secret away, as in `{"password": "hunter2"}`. */
async function redactMember(name: string, value: string): Promise<string> {
  const start = value.slice(0, 200).replace(/["\n]/g, " ");
  const [alone, named] = [await redact(`"${start}"`), await redact(`${name}: "${start}"`)];
  return named.endsWith(alone) ? redact(value) : "[REDACTED]";
}

async function redactJson(value: unknown, name?: string): Promise<unknown> {
  if (typeof value === "string") return name === undefined ? redact(value) : redactMember(name, value);
  if (Array.isArray(value)) {
    const items: unknown[] = [];
    for (const item of value) items.push(await redactJson(item, name));
    return items;
  }
  if (!isRecord(value)) return value;
  const members: [string, unknown][] = [];
  for (const [key, member] of Object.entries(value)) members.push([await redact(key), await redactJson(member, key)]);
  return Object.fromEntries(members);
}

/** The names of options stay, since answers and labels are spelt with them. */
export async function redactQuestion(question: Question): Promise<Question> {
  const instructions = await redact(question.instructions);
  if (question.type === "score") {
    return { ...question, instructions, levels: await Promise.all(question.levels.map((level) => redact(level))) };
  }
  const described = Object.entries(question.options ?? {}).map(async ([name, text]) => [
    name,
    text && (await redact(text)),
  ]);
  return {
    ...question,
    instructions,
    ...(question.options && { options: Object.fromEntries(await Promise.all(described)) }),
  };
}

export async function redactTexts({ input, warnings }: Entry): Promise<Pick<Entry, "input" | "warnings">> {
  return {
    // Redaction keeps a value's shape. The round trip applies `toJSON`, as a model's reading does.
    input: (await redactJson(typeof input === "string" ? input : JSON.parse(JSON.stringify(input)))) as Input,
    warnings: await Promise.all(warnings.map((warning) => redact(warning))),
  };
}
