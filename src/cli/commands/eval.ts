import type { Command } from "commander";
import { evaluateFile, evaluateJournal } from "../../api/evaluate-rows.js";
import { messageOf, SaysoError } from "../../core/errors.js";
import type { Evaluation } from "../../eval/evaluate.js";
import type { Report } from "../../eval/report.js";
import { recurringText } from "../../run/tally.js";
import { progressBar } from "../../text/progress-bar.js";
import { type JournalFlags, journalOptions, withJournalFlags } from "../flags/journal.js";
import { type LabelledFlags, labelledOptions, withLabelledFlags } from "../flags/table.js";
import { type ModelFlags, share, wholeNumber, withModelFlags } from "../flags/values.js";
import { openShare } from "../open-share.js";
import { evalReport } from "../render/eval-report.js";
import { print, printJson, warn } from "../render/output.js";

interface Flags extends ModelFlags, LabelledFlags, JournalFlags {
  limit?: number;
  concurrency?: number;
  maxError?: number;
  minAccuracy?: number;
  json?: boolean;
}

async function measure(file: string | undefined, flags: Flags): Promise<Evaluation> {
  const journal = journalOptions(file, flags);
  const table = await labelledOptions(flags);
  const bar = progressBar("eval", 0);
  const options = { ...flags, onProgress: bar.update };
  try {
    if (file !== undefined) return await evaluateFile(file, table, options);
    return await evaluateJournal({ ...journal, questions: table.questions, onWarning: table.onWarning }, options);
  } finally {
    bar.stop();
  }
}

function warnings({ failures, warnings, certificate, rows, models }: Report, { fromJournal, model }: Flags): string[] {
  const lines = [...failures, ...warnings].map((it) => recurringText(it, fromJournal ? "row" : "line"));
  if (!certificate) return lines;
  if (fromJournal && certificate.rows < rows) {
    lines.push(
      `only the ${certificate.rows} of ${rows} labels that were picked at random may certify\n\`sayso log --pick random\` picks more, as does the Review tab.`,
    );
  }
  if ((!fromJournal || model !== undefined) && Object.keys(models).some((id) => id.includes(".sayso.json"))) {
    const fix = fromJournal ? "Keep to later ones with --since." : "Certify on rows that `sayso learn` has not seen.";
    lines.push(`a bound is void if the file was learned from these same labels\n${fix}`);
  }
  return lines;
}

/** Why the command fails although it has a report, if it does. */
function failureOf({ report, stopped }: Evaluation, minAccuracy: number | undefined): string | undefined {
  if (stopped !== undefined) return `the run ended early, so the report is of the rows so far: ${messageOf(stopped)}`;
  const total = report.rows + report.refused + report.failed;
  const accuracy = report.correct / total;
  if (minAccuracy !== undefined && accuracy < minAccuracy) {
    const counted = total > report.rows ? ", refused and failed rows included" : "";
    return `the accuracy is ${accuracy.toFixed(4)} (${report.correct} of ${total}${counted}), under --min-accuracy ${minAccuracy}`;
  }
  return report.failed > 0 ? `${report.failed} of ${total} rows failed` : undefined;
}

async function run(file: string | undefined, flags: Flags): Promise<void> {
  const evaluation = await measure(file, flags);
  const { report } = evaluation;
  for (const warning of warnings(report, flags)) warn(warning);
  if (flags.json) printJson(report);
  else print(evalReport(report, flags.fromJournal ? "id" : "line"));
  const failure = failureOf(evaluation, flags.minAccuracy);
  if (failure) throw new SaysoError(failure);
}

export function define(command: Command): void {
  withLabelledFlags(command.argument("[file]", "a table of labelled rows, or - for stdin"))
    .option("--limit <n>", "only the first rows", wholeNumber(1))
    .option("--max-error <share>", "certify the threshold that keeps the error under this, such as 0.05", openShare)
    .option("--min-accuracy <share>", "exit 1 when the accuracy is under this", share)
    .option(
      "--concurrency <n>",
      "calls in flight (default: 256 on this machine's models, else 16)",
      wholeNumber(1, 4096),
    );
  withModelFlags(withJournalFlags(command)).option("--json", "print the whole report").action(run);
}
