import { getNodeValue, parseTree, visit } from "jsonc-parser";
import { checkMembers, checkQuestion, checkQuestions } from "../core/check-questions.js";
import { FileError } from "../core/errors.js";
import type { Questions } from "../core/questions.js";
import { isRecord, mapValues } from "../core/records.js";
import { quote } from "../core/suggest.js";
import { MOST_LEVELS } from "../text/parse-json.js";
import { readQuestion } from "../wire/systemone-server.js";
import { notJson, TOO_DEEP } from "./json-values.js";
import { textChunks, textUpTo } from "./text-chunks.js";

const MOST_CHARACTERS = 8 * 2 ** 20;

/** JSON as people write it, with comments and trailing commas. A name given twice would hide one of its values. */
function parsed(source: string, path: string): unknown {
  const open: Set<string>[] = [];
  const begin = (_offset: number, _length: number, line: number): void => {
    if (open.push(new Set()) > MOST_LEVELS) throw new FileError(`${path} line ${line + 1} ${TOO_DEEP}`);
  };
  visit(
    source,
    {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: () => open.pop(),
      onArrayEnd: () => open.pop(),
      onObjectProperty(name, _offset, _length, line) {
        if (open.at(-1)?.has(name)) throw new FileError(`${path} line ${line + 1} repeats ${quote(name)}\nRename one.`);
        open.at(-1)?.add(name);
      },
      onError(code, _offset, _length, line) {
        throw notJson(path, code, line);
      },
    },
    { allowTrailingComma: true },
  );
  const tree = parseTree(source);
  // The library's parse() would take a member named __proto__ for a prototype, and these objects lack theirs.
  return tree && structuredClone(getNodeValue(tree));
}

async function sourceOf(path: string): Promise<string> {
  const source = await textUpTo(MOST_CHARACTERS, textChunks(path)).catch((error) => {
    // --encoding is the table's, so advising it here would mislead.
    if (!(error instanceof FileError) || error.cause) throw error;
    throw new FileError(`${path} is not UTF-8 text\nSave it as UTF-8; --encoding does not apply to questions.`);
  });
  if (source.length <= MOST_CHARACTERS) return source;
  throw new FileError(
    `${path} is over the limit of ${MOST_CHARACTERS / 2 ** 20} MiB for questions\nGive --questions the file of questions, not the rows.`,
  );
}

/** Whether a question is valid in the System One spelling alone. */
const isSystemOne = (question: unknown): question is Record<string, unknown> =>
  isRecord(question) && (question.type === "noul" || "criteria" in question);

/** A question in sayso's spelling, if it is in System One's. Whether it is sound is still to be checked. */
export function respelt(question: unknown, place: string): unknown {
  if (!isSystemOne(question)) return question;
  // `serve` passes over other members. In a file they are slips, such as `options` beside `criteria`.
  checkMembers(
    question,
    ["type", "instructions", "criteria", ...(question.type === "choice" ? ["examples"] : [])],
    place,
  );
  return readQuestion(question, place);
}

/** Reads `{name: question}`, or one bare question, which is named `answer`. */
export async function readQuestions(path: string): Promise<Questions> {
  const content = parsed(await sourceOf(path), path);
  if (isRecord(content) && (typeof content.type === "string" || typeof content.instructions === "string")) {
    const answer = respelt(content, `${path}: question`);
    checkQuestion(answer, `${path}: question`);
    return { answer };
  }
  // A whole request, saved as it is sent, has them beside its text and its model.
  const isRequest =
    isRecord(content) && isRecord(content.questions) && Object.values(content.questions).every(isRecord);
  const named = isRequest ? content.questions : content;
  const questions = isRecord(named)
    ? mapValues(named, (one, name) => respelt(one, `${path}: questions.${name}`))
    : named;
  checkQuestions(questions, `${path}: questions`);
  return questions;
}
