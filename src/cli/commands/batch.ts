import { type Command, Option } from "commander";
import { type BatchRequest, batch, type GivenRequest, previewBatch, withDefaults } from "../../api/batch.js";
import { isStdout } from "../../batch/destination.js";
import { type Recurring, recurringText } from "../../run/tally.js";
import { readQuestions } from "../../tables/questions-file.js";
import { escapedJson } from "../../text/escaped-json.js";
import { progressBar } from "../../text/progress-bar.js";
import { counted } from "../../text/wording.js";
import { budgetOf, type CostFlags } from "../flags/cost.js";
import { withPaceFlags } from "../flags/pace.js";
import { withTableFlags } from "../flags/table.js";
import { wholeNumber } from "../flags/values.js";
import { Interrupted, interruption } from "../interrupt.js";
import { dryRunText, summaryText } from "../render/batch-report.js";
import { print, printable, printJson, warn } from "../render/output.js";

interface Flags extends Omit<GivenRequest, "file" | "questions">, CostFlags {
  questions?: string;
  dryRun?: boolean;
  json?: boolean;
}

function warnOf({ warnings, errors }: { warnings: string[]; errors: Recurring[] }): void {
  for (const message of [...warnings, ...errors.map((error) => recurringText(error))]) warn(message);
}

async function answerAll(request: BatchRequest, json: boolean | undefined): Promise<void> {
  const rowsOnStdout = isStdout(request.out);
  const outFormat = request.outFormat ?? (json && rowsOnStdout ? "jsonl" : undefined);
  const bar = progressBar("Answering", 0);
  // The bar starts again at its next update, below the note.
  const onNote = (message: string): void => {
    bar.stop();
    warn(message);
  };
  const summary = await batch({ ...request, outFormat, onNote, onProgress: bar.update }).finally(bar.stop);
  if (rowsOnStdout)
    process.stderr.write(`${json ? escapedJson(JSON.stringify(summary)) : printable(summaryText(summary))}\n`);
  else if (json) printJson(summary);
  else print(summaryText(summary));
  warnOf(summary);
  const unanswered = summary.failed + summary.refused;
  if (unanswered === 0) return;
  const again =
    summary.progress && summary.failed > 0
      ? `\nThe same command tries the failed ones again, and no others, while ${summary.progress} is there.`
      : "";
  warn(`${counted(unanswered, "row")} failed or got a refusal; the error column says why${again}`);
  process.exitCode = 1;
}

async function run(file: string, { json, dryRun, ...flags }: Flags): Promise<void> {
  const questions = flags.questions === undefined ? undefined : await readQuestions(flags.questions);
  const signal = interruption();
  const request = await withDefaults({ ...flags, file, questions, questionsFile: flags.questions, signal });
  try {
    if (!dryRun) return await answerAll({ ...request, budget: budgetOf(flags) }, json);
    const preview = await previewBatch(request, flags.price);
    warnOf(preview);
    if (json) printJson(preview);
    else print(dryRunText(preview));
  } catch (error) {
    if (!(signal.reason instanceof Interrupted)) throw error;
    process.exitCode = signal.reason.exitCode;
  }
}

export function define(command: Command): void {
  command
    .argument("[file]", "a CSV, TSV, JSONL, JSON, xlsx or mbox file, a folder of .eml files, or - for stdin", "-")
    .option("--questions <file>", "a JSON file of questions (default: a learned file's own)")
    .option("--out <file>", "a .csv, .tsv or .jsonl file (default: stdout)");
  withPaceFlags(withTableFlags(command))
    .addOption(new Option("--out-format <name>", "where --out does not say").choices(["csv", "tsv", "jsonl"]))
    .option("--bom", "start the output with a byte-order mark, by which Excel knows UTF-8")
    .option("--overwrite", "replace --out, and drop progress made with other questions or another model")
    .option("--limit <n>", "only the first rows", wholeNumber(1))
    .option("--allow-empty", "a row with no text is no failure, as in a survey")
    .option("--dry-run", "show the rows, the estimated cost and the first request; send nothing")
    .addOption(
      new Option("--redis <url>", "have `sayso worker`s on this Redis answer the rows").conflicts([
        "fallback",
        "minConfidence",
        "maxCost",
      ]),
    )
    .option("--json", "print the summary as JSON")
    .action(run);
}
