import { getNodeValue, parseTree, visit } from "jsonc-parser";
import { checkQuestion, checkQuestions } from "../core/check-questions.js";
import { FileError } from "../core/errors.js";
import type { Questions } from "../core/questions.js";
import { isRecord } from "../core/records.js";
import { quote } from "../core/suggest.js";
import { MOST_LEVELS } from "../text/parse-json.js";
import { notJson } from "./json-document.js";
import { TOO_DEEP } from "./json-rows.js";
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

/** Reads `{name: question}`, or one bare question, which is named `answer`. */
export async function readQuestions(path: string): Promise<Questions> {
  const content = parsed(await sourceOf(path), path);
  if (isRecord(content) && (typeof content.type === "string" || typeof content.instructions === "string")) {
    checkQuestion(content, `${path}: question`);
    return { answer: content };
  }
  checkQuestions(content, `${path}: questions`);
  return content;
}
