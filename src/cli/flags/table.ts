import { type Command, InvalidArgumentError, Option } from "commander";
import type { LabelledOptions } from "../../tables/labelled-rows.js";
import { readQuestions } from "../../tables/questions-file.js";
import type { Rename } from "../../tables/renames.js";
import { type ReadingOptions, TABLE_FORMATS } from "../../tables/table.js";
import { warn } from "../render/output.js";
import { repeated, wholeNumber } from "./values.js";

export interface LabelledFlags
  extends ReadingOptions,
    Pick<LabelledOptions, "label" | "levelsFrom" | "skipBadRows" | "rename"> {
  questions?: string;
  column?: string[];
}

/** Adds the flags that say where a file's text is, and how it is encoded. */
export function withColumnFlags(command: Command): Command {
  return command
    .option(
      "--column <name>",
      "the column or JSON path with the text; repeat it to send several (default: a learned file's, else input or text)",
      repeated,
    )
    .option("--encoding <name>", "the file's encoding, such as windows-1252 (default: utf-8)");
}

/** Adds the flags of every command that reads a user's own table. */
export function withTableFlags(command: Command): Command {
  return withColumnFlags(command)
    .addOption(new Option("--format <name>", "the file's format, where its name does not say").choices(TABLE_FORMATS))
    .option("--sheet <name>", "the sheet of a workbook (default: the one with the column)")
    .option("--header-rows <n>", "how many rows the header takes", wholeNumber(1, 30))
    .option("--footer-rows <n>", "how many of the last rows are notes", wholeNumber(0, 10_000))
    .option("--rows-in <path>", "where the rows are in JSON, or . where each object is a row");
}

export const levelsFromOption = (): Option =>
  new Option(
    "--levels-from <n>",
    "the label of a score's lowest level, 0 or 1 (default: 0, or its name if that is a numeral)",
  ).argParser(wholeNumber(0, 1));

/** The `=` of a name such as `<=3` is part of it. */
function renames(value: string, earlier: readonly Rename[] = []): Rename[] {
  const [, old, now] = /^(.*?[^<>!=])=(.+)$/s.exec(value) ?? [];
  if (old?.trim() && now?.trim()) return [...earlier, [old.trim(), now.trim()]];
  throw new InvalidArgumentError("Give the old label and the new one, such as bug=defect.");
}

export const renameOption = (): Option =>
  new Option("--rename <old=new>", "carry labels over to a renamed or merged option; may be repeated").argParser(
    renames,
  );

/** Adds the flags of every command that reads labelled rows: those of a table, the questions and the labels. */
export function withLabelledFlags(command: Command): Command {
  return withTableFlags(command.option("--questions <file>", "a JSON file of questions, for rows without their own"))
    .option("--label <name>", "the column or JSON path with the labels (default: label, or each question's name)")
    .addOption(levelsFromOption())
    .addOption(renameOption())
    .option("--skip-bad-rows", "list the rows that are wrong and go on without them");
}

/** What `labelledRows` needs from the flags. Each warning is shown once, however often the file is read. */
export async function labelledOptions(flags: LabelledFlags): Promise<LabelledOptions> {
  const questions = flags.questions === undefined ? undefined : await readQuestions(flags.questions);
  const shown = new Set<string>();
  const onWarning = (message: string): void => {
    if (!shown.has(message)) warn(message);
    shown.add(message);
  };
  return { ...flags, questions, onWarning };
}
