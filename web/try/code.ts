import type { DecisionRequest } from "../../src/core/model.js";
import type { Question } from "../../src/core/questions.js";
import { isRecord, mapValues } from "../../src/core/records.js";
import { singleQuestions } from "../../src/core/tags.js";
import { systemOneClient } from "../../src/wire/systemone-client.js";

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

function typeScript({ input, questions }: DecisionRequest): string {
  const imports = [...new Set(["decide", ...Object.values(questions).map(({ type }) => type)])].sort();
  const options = block({ input: literal(input, "  "), questions: block(mapValues(questions, builderCall), "  ") }, "");
  return `import { ${imports.join(", ")} } from "sayso";\n\nconst { answers } = await decide(${options});`;
}

const shellWord = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** A quoted here-document, in which the shell expands nothing. No line of JSON can be its end mark. */
const hereDocument = (value: unknown): string => `<<'JSON'\n${pretty(value)}\nJSON`;

function shell({ input, questions }: DecisionRequest): string {
  const text = typeof input === "string" ? input : JSON.stringify(input);
  return `sayso ask --text=${shellWord(text)} --questions - ${hereDocument(questions)}`;
}

function curl(request: DecisionRequest, page: string): string {
  const body = systemOneClient.writeRequest("sayso", { ...request, questions: singleQuestions(request.questions) });
  const url = shellWord(new URL("v1/systemone", page).href);
  return `curl ${url} \\\n  -H "Authorization: Bearer $SAYSO_TOKEN" \\\n  -H 'Content-Type: application/json' -d @- ${hereDocument(body)}`;
}

/** The ways to make the same request elsewhere. `page` is this page's address. */
export const CODE = {
  TypeScript: typeScript,
  Shell: shell,
  curl,
  Questions: ({ questions }: DecisionRequest): string => pretty(questions),
} satisfies Record<string, (request: DecisionRequest, page: string) => string>;
