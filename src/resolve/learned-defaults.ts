// What a command takes from a learned file that answers, where its user does not say.
import { InvalidRequestError } from "../core/errors.js";
import type { Questions } from "../core/questions.js";
import type { LearnedFile } from "../models/learned/file.js";
import type { ColumnOption } from "../tables/input-columns.js";
import { chooseModel, type ModelSpec } from "./model-choice.js";

/** The learned file that a spec names, or that the settings do. */
export async function learnedFileOf(model: ModelSpec | undefined): Promise<LearnedFile | undefined> {
  const { first } = chooseModel({ model });
  return first.kind === "learned" ? (await import("../models/learned/index.js")).learnedFile(first.path) : undefined;
}

export function questionsIn(file: LearnedFile | undefined): Questions {
  if (file) return Object.fromEntries(file.questions.map(({ name, question }) => [name, question]));
  throw new InvalidRequestError("there are no questions\nGive --questions FILE, or a learned file as --model.");
}

export const columnsIn = (file: LearnedFile | undefined, named: ColumnOption): ColumnOption =>
  named ?? (file?.columns && { remembered: file.columns });
