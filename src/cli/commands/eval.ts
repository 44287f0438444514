import { type Command, InvalidArgumentError } from "commander";
import { evaluateFile, evaluateJournal } from "../../api/evaluate-rows.js";
import { messageOf, SaysoError } from "../../core/errors.js";
import type { Evaluation } from "../../eval/evaluate.js";
import { type Gates, shutGates } from "../../eval/gate.js";
import type { Report } from "../../eval/report.js";
import { recurringText } from "../../run/tally.js";
import { progressBar } from "../../text/progress-bar.js";
import { budgetOf, type CostFlags, withCostFlags } from "../flags/cost.js";
import { type JournalFlags, journalOptions, withJournalFlags } from "../flags/journal.js";
import { type LabelledFlags, labelledOptions, withLabelledFlags } from "../flags/table.js";
import { betweenZeroAndOne, type ModelFlags, share, wholeNumber, withModelFlags } from "../flags/values.js";
import { evalReport } from "../render/eval-report.js";
import { print, printJson, warn } from "../render/output.js";

interface Flags extends ModelFlags, CostFlags, LabelledFlags, JournalFlags, Gates {
  baseline?: string;
  limit?: number;
  concurrency?: number;
  maxError?: number;
  json?: boolean;
}

async function measure(file: string | undefined, flags: Flags): Promise<Evaluation> {
  const journal = journalOptions(file, flags);
  const table = await labelledOptions(flags);
  const bar = progressBar("eval", 0);
  const options = { ...flags, budget: budgetOf(flags), onProgress: bar.update };
  try {
    if (file !== undefined) return await evaluateFile(file, table, options);
    return await evaluateJournal({ ...journal, questions: table.questions, onWarning: table.onWarning }, options);
  } finally {
    bar.stop();
  }
}

function warnings({ failures, warnings, certificate, rows, random, seen, baseline }: Report, flags: Flags): string[] {
  const lines = [...failures, ...warnings].map((it) => recurringText(it, flags.fromJournal ? "row" : "line"));
  if (certificate && random < rows) {
    lines.push(
      `only the ${random} of ${rows} labels that were picked at random may certify\n\`sayso log --pick random\` picks more, as does the Review tab.`,
    );
  }
  const flattering = baseline?.seen ?? seen;
  if (flattering > 0) {
    lines.push(
      `a learned file was made from the texts of ${flattering} of these rows, which flatter it\nMeasure on rows that \`sayso learn\` was not given.`,
    );
  }
  return lines;
}

function recallGate(value: string, earlier: Gates["minRecall"] = []): Gates["minRecall"] {
  const at = value.lastIndexOf("=");
  if (at < 1) throw new InvalidArgumentError("Give an option and its least recall, such as fraud=0.95.");
  return [...earlier, [value.slice(0, at), share(value.slice(at + 1))]];
}

async function run(file: string | undefined, flags: Flags): Promise<void> {
  const { report, stopped } = await measure(file, flags);
  for (const warning of warnings(report, flags)) warn(warning);
  if (flags.json) printJson(report);
  else print(evalReport(report, flags.fromJournal ? "id" : "line"));
  if (stopped !== undefined)
    throw new SaysoError(`the run ended early, so the report is of the rows so far: ${messageOf(stopped)}`);
  const shut = shutGates(report, flags);
  if (shut.length > 0) throw new SaysoError(shut.join("\n"));
}

export function define(command: Command): void {
  withLabelledFlags(command.argument("[file]", "a table of labelled rows, or - for stdin"))
    .option("--limit <n>", "only the first rows", wholeNumber(1))
    .option(
      "--max-error <share>",
      "certify the threshold that keeps the error under this, such as 0.05",
      betweenZeroAndOne,
    )
    .option("--min-accuracy <share>", "exit 1 when the accuracy is under this", share)
    .option(
      "--min-recall <option=share>",
      "exit 1 when less of an option's rows are found; may be repeated",
      recallGate,
    )
    .option("--baseline <spec>", "compare with this model on the same rows, and exit 1 when surely worse")
    .option(
      "--concurrency <n>",
      "calls in flight (default: 256 on this machine's models, else 16)",
      wholeNumber(1, 4096),
    );
  withCostFlags(withModelFlags(withJournalFlags(command)))
    .option("--answered-by <model>", "only the journal's answers by this model, or by MODEL@REVISION")
    .option("--json", "print the whole report")
    .action(run);
}
