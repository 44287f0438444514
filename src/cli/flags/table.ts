import { type Command, Option } from "commander";
import type { LabelledOptions } from "../../tables/labelled-rows.js";
import { readQuestions } from "../../tables/questions-file.js";
import { TABLE_FORMATS } from "../../tables/table.js";
import { warn } from "../render/output.js";
import { repeated, wholeNumber } from "./values.js";

export type TableFlags = Pick<LabelledOptions, "column" | "encoding" | "format" | "sheet">;

export interface LabelledFlags extends TableFlags, Pick<LabelledOptions, "label" | "levelsFrom"> {
  questions?: string;
}

/** Adds the flags of every command that reads a table. */
export function withTableFlags(command: Command): Command {
  return command
    .option("--column <name>", "the column with the text; repeat it to send several (default: input or text)", repeated)
    .option("--encoding <name>", "the file's encoding, such as windows-1252 (default: utf-8)")
    .addOption(new Option("--format <name>", "the file's format, where its name does not say").choices(TABLE_FORMATS))
    .option("--sheet <name>", "the sheet of a workbook (default: the one with the column)");
}

export const levelsFromOption = (): Option =>
  new Option(
    "--levels-from <n>",
    "the label of a score's lowest level, 0 or 1 (default: 0, or its name if that is a numeral)",
  ).argParser(wholeNumber(0, 1));

/** Adds the flags of every command that reads labelled rows: those of a table, the questions and the labels. */
export function withLabelledFlags(command: Command): Command {
  return withTableFlags(command.option("--questions <file>", "a JSON file of questions, for rows without their own"))
    .option("--label <name>", "the column with the labels (default: label, or each question's name)")
    .addOption(levelsFromOption());
}

/** What `labelledRows` needs from the flags. Each warning is shown once, however often the file is read. */
export async function labelledOptions(flags: LabelledFlags): Promise<LabelledOptions> {
  const { column, encoding, format, sheet, label, levelsFrom } = flags;
  const questions = flags.questions === undefined ? undefined : await readQuestions(flags.questions);
  const shown = new Set<string>();
  const onWarning = (message: string): void => {
    if (!shown.has(message)) warn(message);
    shown.add(message);
  };
  return { questions, column, encoding, format, sheet, label, levelsFrom, onWarning };
}
