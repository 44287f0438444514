import type { Command } from "commander";
import { certifyFile } from "../../api/certify.js";
import { journalRows } from "../../api/journal-rows.js";
import { SaysoError } from "../../core/errors.js";
import { quote } from "../../core/suggest.js";
import type { Renewal } from "../../learn/renew.js";
import type { LearnedFile } from "../../models/learned/file.js";
import { columnsIn, questionsIn } from "../../resolve/learned-defaults.js";
import { certificateText } from "../../stats/certificate-text.js";
import { type LabelledRow, labelledRows } from "../../tables/labelled-rows.js";
import { type JournalFlags, journalOptions, withJournalFilters } from "../flags/journal.js";
import { type LabelledFlags, labelledOptions, withLabelledFlags } from "../flags/table.js";
import { betweenZeroAndOne } from "../flags/values.js";
import { print, printJson } from "../render/output.js";

interface Flags extends LabelledFlags, JournalFlags {
  maxError: number;
  json?: boolean;
}

const HEADINGS: Record<Renewal["threshold"], string> = {
  renewed: "the file has a new threshold.",
  kept: "the file keeps the threshold that it had.",
  withdrawn: "these rows show that the file's threshold does not hold, so it was taken out.",
  none: "the file still has no threshold.",
};

async function run(model: string, file: string | undefined, flags: Flags): Promise<void> {
  const journal = journalOptions(file, flags);
  const table = await labelledOptions(flags);
  const { questions, onWarning } = table;
  const read = (learned: LearnedFile): AsyncIterable<LabelledRow> =>
    file === undefined
      ? journalRows({ ...journal, questions, onWarning })
      : labelledRows(file, {
          ...table,
          questions: questions ?? questionsIn(learned),
          column: columnsIn(learned, flags.column),
        });
  const result = await certifyFile(model, read, { maxError: flags.maxError, onWarning });
  const reports = Object.entries(result.reports);
  const linesOf = ([name, { threshold, certificate, type }]: [string, Renewal]): string =>
    [`${name}: ${HEADINGS[threshold]}`, ...certificateText(certificate, type, true).split("\n")].join("\n  ");
  if (flags.json) printJson(result);
  else print(reports.map(linesOf).join("\n\n"));
  const failed = reports.filter(([, { threshold }]) => threshold !== "renewed").map(([name]) => quote(name));
  if (failed.length > 0) throw new SaysoError(`no threshold was renewed for ${failed.join(", ")}`);
}

export function define(command: Command): void {
  command
    .argument("<model>", "the learned file")
    .argument("[file]", "a table of fresh labelled rows, picked at random, or - for stdin")
    .requiredOption("--max-error <share>", "the error to stay under, such as 0.05", betweenZeroAndOne)
    .option("--from-journal", "take the labelled decisions of the journal, in place of a file");
  withJournalFilters(withLabelledFlags(command)).option("--json", "print the report as JSON").action(run);
}
