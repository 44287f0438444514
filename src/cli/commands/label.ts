import type { Command } from "commander";
import { type LabelOptions, label } from "../../api/label.js";
import { InvalidRequestError } from "../../core/errors.js";
import { outcomeText } from "../../text/wording.js";
import { levelsFromOption } from "../flags/table.js";
import { print, printJson } from "../render/output.js";

interface Flags extends LabelOptions {
  remove?: boolean;
  json?: boolean;
}

async function run(id: string, value: string | undefined, { remove = false, json, ...options }: Flags): Promise<void> {
  if (remove === (value !== undefined))
    throw new InvalidRequestError(`give the true answer, or else --remove\nsayso label ${id} yes`);
  const labelled = await label(id, value ?? null, options);
  if (json) return printJson(labelled);
  const verdict = labelled.correct === null ? "" : `; the model was ${labelled.correct ? "right" : "wrong"}`;
  const said = labelled.label ? outcomeText(labelled.label.value, labelled.levels) : "no label";
  print(`${labelled.question} of ${labelled.id}: ${said}${verdict}`);
}

export function define(command: Command): void {
  command
    .argument("<id>", "a decision's id, or its start, from sayso log")
    .argument(
      "[value]",
      "yes or no, an option's name, a level's text or number, or tags with commas (none for no tags)",
    )
    .option("--question <name>", "which question, where the decision has several")
    .option("--source <name>", "who or what says so", "cli")
    .option("--random", "the decision was picked at random, so the label may certify a threshold")
    .option("--no-random", "it was not, whatever an earlier label said")
    .addOption(levelsFromOption())
    .option("--remove", "take the label away")
    .option("--json", "print what was recorded")
    .action(run);
}
