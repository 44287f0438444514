import { type Command, Option } from "commander";
import { type LabelOptions, label } from "../../api/label.js";
import { InvalidRequestError } from "../../core/errors.js";
import { EMBEDDERS } from "../../models/local/pull/pins.js";
import { outcomeText } from "../../text/wording.js";
import { levelsFromOption, renameOption, withTableFlags } from "../flags/table.js";
import { betweenZeroAndOne, wholeNumber } from "../flags/values.js";
import { print, printJson } from "../render/output.js";
import type { FileFlags } from "./label-file.js";

const [FOR_FILE, FOR_JOURNAL] = ["For a file:", "For an answer of the journal:"];

interface Flags extends LabelOptions {
  remove?: boolean;
  json?: boolean;
}

async function run(id: string, value: string | undefined, flags: Flags): Promise<void> {
  const { remove = false, json, question, source, random, levelsFrom } = flags;
  if (remove === (value !== undefined))
    throw new InvalidRequestError(`give the true answer, or else --remove\nsayso label ${id} yes`);
  const labelled = await label(id, value ?? null, { question, source, random, levelsFrom });
  if (json) return printJson(labelled);
  const verdict = labelled.correct === null ? "" : `; the model was ${labelled.correct ? "right" : "wrong"}`;
  const said = labelled.label ? outcomeText(labelled.label.value, labelled.levels) : "no label";
  print(`${labelled.question} of ${labelled.id}: ${said}${verdict}`);
}

/** Commander gives a flag that was left out its default, so only its source tells. */
function checkFlags(command: Command, isFile: boolean): void {
  const stray = command.options.find(
    (option) =>
      command.getOptionValueSource(option.attributeName()) === "cli" &&
      option.helpGroupHeading === (isFile ? FOR_JOURNAL : FOR_FILE),
  );
  const [target, value] = command.args;
  if (isFile && (stray || value !== undefined)) {
    throw new InvalidRequestError(
      `${stray?.long ?? "a value"} is for one answer of the journal, and --questions for a file\nLeave one of them out.`,
    );
  }
  if (!isFile && (stray || (value === undefined && !/^[\da-f-]{2,}$/i.test(target?.trim() ?? "")))) {
    throw new InvalidRequestError(
      `labelling a file takes its questions\nsayso label ${target} --questions questions.json`,
    );
  }
}

export function define(command: Command): void {
  command
    .usage("<file> --questions <file> [options]\n       sayso label <id> [value] [options]")
    .argument("<file or id>", "a table, or - for stdin; or else a decision's id, or its start, from sayso log")
    .argument("[value]", "yes or no, an option's name, a level's text or number, or tags")
    .addOption(levelsFromOption())
    .option("--json", "print the page's link and the files' names, or what was recorded")
    .optionsGroup(FOR_FILE)
    .option("--questions <file>", "a JSON file of questions; opens Review on the table's rows");
  withTableFlags(command)
    .option("--label <name>", "the column with labels that are there already (default: label, or each question's name)")
    .addOption(renameOption())
    .option("--out <file>", "the labelled table (default: FILE.labelled.csv, or .jsonl for JSON)")
    .option("--overwrite", "let --out replace a file that this command did not write")
    .option("--max-error <share>", "the error that the learned file is to be certified for", betweenZeroAndOne, 0.05)
    .addOption(new Option("--embedder <name>", "multilingual serves other languages").choices(Object.keys(EMBEDDERS)))
    .option("--no-reader", "never use the slow reader in the learned file")
    .option("--verbatim", "have the model read HTML and quoted mail as they are written")
    .option("--port <number>", "0 takes a free one", wholeNumber(0, 65_535), 0)
    .optionsGroup(FOR_JOURNAL)
    .option("--question <name>", "which question, where the decision has several")
    .option("--source <name>", "who or what says so", "cli")
    .option("--random", "the decision was picked at random, so the label may certify a threshold")
    .option("--no-random", "it was not, whatever an earlier label said")
    .option("--remove", "take the label away")
    .action(async (target: string, value: string | undefined, flags: Flags & FileFlags) => {
      const isFile = flags.questions !== undefined;
      checkFlags(command, isFile);
      return isFile ? (await import("./label-file.js")).runOnFile(target, flags) : run(target, value, flags);
    });
}
