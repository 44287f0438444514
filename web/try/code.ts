import type { DecisionRequest } from "../../src/core/model.js";
import type { Question } from "../../src/core/questions.js";
import { isRecord, mapValues } from "../../src/core/records.js";
import { singleQuestions } from "../../src/core/tags.js";
import type { Setup } from "../../src/server/served-models.js";
import { systemOneClient } from "../../src/wire/systemone-client.js";

/** The page's address, and how its server was started. */
export interface Origin {
  page: string;
  setup: Setup;
}

const given = <T>(members: Record<string, T | undefined>): [string, T][] =>
  Object.entries(members).flatMap(([name, value]): [string, T][] => (value === undefined ? [] : [[name, value]]));

const pretty = (value: unknown): string => JSON.stringify(value, null, 2);

/** A plain `__proto__` key, quoted or not, would set the object's prototype. */
const key = (name: string): string =>
  name === "__proto__" ? '["__proto__"]' : /^[a-z_$][\w$]*$/i.test(name) ? name : JSON.stringify(name);

/** An object's code, from the code of each member. */
function block(members: Record<string, string>, indent: string): string {
  const lines = Object.entries(members).map(([name, code]) => `${indent}  ${key(name)}: ${code},\n`);
  return `{\n${lines.join("")}${indent}}`;
}

function literal(value: unknown, indent: string): string {
  if (Array.isArray(value)) return `[${value.map((item) => literal(item, indent)).join(", ")}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const members = mapValues(value, (member) => literal(member, `${indent}  `));
  return block(members, indent);
}

function builderCall(question: Question): string {
  const second = question.type === "score" ? question.levels : question.options;
  const parts = [question.instructions, ...(second ? [second] : [])];
  return `${question.type}(${parts.map((part) => literal(part, "    ")).join(", ")})`;
}

function typeScript({ input, questions }: DecisionRequest, { setup }: Origin): string {
  const { minConfidence, ...plain } = setup;
  const members = new Map(given(plain).map(([name, value]) => [name, JSON.stringify(value)]));
  const imports = new Set(["decide", ...Object.values(questions).map(({ type }) => type)]);
  if (minConfidence !== undefined) {
    members.set(
      "model",
      `cascade(${members.get("model")}, ${members.get("fallback")}, { minConfidence: ${minConfidence} })`,
    );
    members.delete("fallback");
    imports.add("cascade");
  }
  members.set("input", literal(input, "  ")).set("questions", block(mapValues(questions, builderCall), "  "));
  const options = block(Object.fromEntries(members), "");
  return `import { ${[...imports].sort().join(", ")} } from "sayso";\n\nconst { answers } = await decide(${options});`;
}

const shellWord = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** A quoted here-document, in which the shell expands nothing. No line of JSON can be its end mark. */
const hereDocument = (value: unknown): string => `<<'JSON'\n${pretty(value)}\nJSON`;

/** No argument can hold a NUL or half a character, and a terminal acts on a pasted tab or escape. */
const UNPASTABLE = /(?!\n)[\p{Cc}\p{Cs}]/u;
/** Linux takes no argument of over 128 KiB, and a character may be three bytes. */
const LONGEST_ARGUMENT = 40_000;

function shell({ input, questions }: DecisionRequest, { setup }: Origin): string {
  const flags = given({ ...setup }).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/, "-$&").toLowerCase()}`;
    return typeof value === "boolean" ? (value ? [flag] : []) : `${flag}=${shellWord(String(value))}`;
  });
  const command = ["sayso ask", ...flags].join(" ");
  const isPlain = typeof input === "string" && !UNPASTABLE.test(input);
  const text = isPlain ? input : JSON.stringify(input);
  if (text.length <= LONGEST_ARGUMENT)
    return `${command} ${isPlain ? "" : "--json-input "}--text=${shellWord(text)} --questions - ${hereDocument(questions)}`;
  return `${command} --json-input --questions /dev/fd/3 <<'JSON' 3<<'JSON'\n${JSON.stringify(input)}\nJSON\n${pretty(questions)}\nJSON`;
}

function curl(request: DecisionRequest, { page }: Origin): string {
  const body = systemOneClient.writeRequest("sayso", { ...request, questions: singleQuestions(request.questions) });
  const url = shellWord(new URL("v1/systemone", page).href);
  return `curl ${url} \\\n  -H "Authorization: Bearer $SAYSO_TOKEN" \\\n  -H 'Content-Type: application/json' -d @- ${hereDocument(body)}`;
}

/** The ways to make the same request elsewhere. */
export const CODE = {
  TypeScript: typeScript,
  Shell: shell,
  curl,
  Questions: ({ questions }: DecisionRequest): string => pretty(questions),
} satisfies Record<string, (request: DecisionRequest, origin: Origin) => string>;
