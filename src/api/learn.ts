import { constants } from "node:fs";
import { access, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { checkMembers, checkQuestions } from "../core/check-questions.js";
import { FileError, InvalidRequestError, messageOf } from "../core/errors.js";
import { isRecord } from "../core/records.js";
import { quote, suggest } from "../core/suggest.js";
import { type LearnFileOptions, type LearnResult, learnFile } from "../learn/learn-file.js";
import { EMBEDDER_NAMES, READER_FEATURE } from "../models/learned/index.js";
import { type EmbedderName, embedder } from "../models/local/embedder.js";
import { localModel } from "../models/local/index.js";

export type { LearnRow } from "../learn/data-sets.js";
export type { LearnProgress, LearnResult } from "../learn/learn-file.js";
export type { QuestionReport } from "../learn/learn-question.js";

export interface LearnOptions extends LearnFileOptions {
  /** Where to write the file. It ends in `.sayso.json`. */
  out?: string;
  /** `english` (the default) or `multilingual`. */
  embedder?: EmbedderName;
  /** False never tries the reader, so that answers are sure to be fast, though maybe worse than with no labels. */
  reader?: boolean;
}

const MEMBERS = ["rows", "questions", "out", "maxError", "catchAllShare", "embedder", "reader", "signal", "onProgress"];

function check(options: LearnOptions): void {
  if (!isRecord(options))
    throw new InvalidRequestError("learn() takes one object\nCall learn({ rows, questions, out }).");
  checkMembers(options, MEMBERS, "the argument of learn()");
  const { rows, questions, out, maxError, catchAllShare, embedder = "english" } = options;
  if (typeof rows !== "object" || rows === null || !(Symbol.iterator in rows || Symbol.asyncIterator in rows)) {
    throw new InvalidRequestError("rows is not a list\nGive an array or another iterable of { input, label }.");
  }
  if (questions !== undefined) checkQuestions(questions);
  if (out !== undefined && !(typeof out === "string" && out.endsWith(".sayso.json"))) {
    throw new InvalidRequestError(
      `${quote(String(out))} cannot name a learned file\nEnd the name in .sayso.json, by which --model knows it.`,
    );
  }
  for (const [name, value] of Object.entries({ maxError, catchAllShare })) {
    if (value === undefined || (typeof value === "number" && value > 0 && value < 1)) continue;
    throw new InvalidRequestError(`${name} is ${String(value)}\nGive a number between 0 and 1, such as 0.05.`);
  }
  if (!EMBEDDER_NAMES.includes(embedder)) {
    throw new InvalidRequestError(
      `there is no embedder ${quote(String(embedder))}\n${suggest(String(embedder), EMBEDDER_NAMES)}`,
    );
  }
}

async function writing(out: string, work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    throw new FileError(`cannot write ${out}: ${messageOf(error)}\nName a file in a folder that you can write to.`);
  }
}

/** A server that answers from the file sees the old one or the new one, never a part. */
async function replace(out: string, text: string): Promise<void> {
  const draft = `${out}.${crypto.randomUUID()}.tmp`;
  try {
    await writeFile(draft, text);
    await rename(draft, out);
  } finally {
    await rm(draft, { force: true });
  }
}

/**
 * Fits a learned file from labelled rows. The same rows give the same file.
 * @example
 * const { reports } = await learn({ rows, questions: { team }, out: "triage.sayso.json", maxError: 0.05 });
 */
export async function learn(options: LearnOptions): Promise<LearnResult> {
  check(options);
  const { out, signal } = options;
  signal?.throwIfAborted();
  // Before the work, so that none is lost to a wrong path.
  if (out)
    await writing(out, () => mkdir(dirname(out), { recursive: true }).then(() => access(dirname(out), constants.W_OK)));
  const reader = options.reader === false ? undefined : { model: localModel(), feature: READER_FEATURE };
  const result = await learnFile(options, { embedder: embedder(options.embedder ?? "english"), reader });
  signal?.throwIfAborted();
  if (out) await writing(out, () => replace(out, result.file));
  return result;
}
