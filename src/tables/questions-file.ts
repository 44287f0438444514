import { text } from "node:stream/consumers";
import { checkQuestion, checkQuestions } from "../core/check-questions.js";
import { FileError, messageOf } from "../core/errors.js";
import type { Questions } from "../core/questions.js";
import { isRecord } from "../core/records.js";
import { textChunks } from "./text-chunks.js";

/** Reads `{name: question}`, or one bare question, which is named `answer`. */
export async function readQuestions(path: string): Promise<Questions> {
  const source = await text(textChunks(path));
  let content: unknown;
  try {
    content = JSON.parse(source);
  } catch (error) {
    throw new FileError(`${path} is not JSON: ${messageOf(error)}`);
  }
  if (isRecord(content) && (typeof content.type === "string" || typeof content.instructions === "string")) {
    checkQuestion(content, `${path}: question`);
    return { answer: content };
  }
  checkQuestions(content, `${path}: questions`);
  return content;
}
