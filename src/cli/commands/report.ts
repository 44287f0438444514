import { extname } from "node:path";
import { type Command, Option } from "commander";
import { type ReportOptions, report } from "../../api/report.js";
import { isStdout } from "../../batch/destination.js";
import { InvalidRequestError } from "../../core/errors.js";
import { narrowedMode } from "../../files/mode.js";
import { replaceFileFrom } from "../../files/replace.js";
import { checkOutput } from "../../files/writable.js";
import { htmlOf } from "../../report/html.js";
import { markdownOf } from "../../report/markdown.js";
import { comparisonText, driftText, outline } from "../../report/outline.js";
import { learnedFileOf } from "../../resolve/learned-defaults.js";
import { readQuestions } from "../../tables/questions-file.js";
import { progressBar } from "../../text/progress-bar.js";
import { counted } from "../../text/wording.js";
import { withColumnFlags } from "../flags/table.js";
import { repeated, share, wholeNumber } from "../flags/values.js";
import { print, printJson, warn } from "../render/output.js";

const RENDERERS = { html: htmlOf, markdown: markdownOf };
type Format = keyof typeof RENDERERS;
const EXTENSIONS: Record<string, Format> = {
  ".html": "html",
  ".htm": "html",
  ".md": "markdown",
  ".markdown": "markdown",
};

interface Flags extends Omit<ReportOptions, "questions"> {
  questions?: string;
  model?: string;
  out?: string;
  outFormat?: Format;
  overwrite?: boolean;
  json?: boolean;
}

function formatOf(out: string | undefined): Format {
  const format = out === undefined ? "markdown" : EXTENSIONS[extname(out).toLowerCase()];
  if (format) return format;
  throw new InvalidRequestError(
    `${out} names no format of a report\nEnd --out with .html or .md, or add --out-format.`,
  );
}

async function run(file: string, flags: Flags): Promise<void> {
  const out = isStdout(flags.out) ? undefined : flags.out;
  const render = RENDERERS[flags.outFormat ?? formatOf(out)];
  if (file === "-" && flags.against === "-")
    throw new InvalidRequestError("only one of the two files can be stdin\nGive --against a path.");
  const questions = flags.questions === undefined ? undefined : await readQuestions(flags.questions);
  const learned = await learnedFileOf(flags.model);
  const reads = [file, flags.against, flags.questions, learned?.path].flatMap((path) => path ?? []);
  if (out !== undefined) checkOutput(out, { reads, overwrite: flags.overwrite });
  const bar = progressBar("Comparing with the learned rows", 0);
  const options = { ...flags, questions, learned, onProgress: bar.update, onWarning: warn };
  const result = await report(file, options).finally(bar.stop);
  // It quotes the rows, so nobody may read it who could not read them.
  if (out !== undefined) await replaceFileFrom(out, [await render(outline(result))], { mode: narrowedMode(file, out) });
  if (flags.json) return printJson(result);
  if (out === undefined) return print((await render(outline(result))).trimEnd());
  const { rows, against, drift } = result;
  const lines = [
    `Wrote ${out}, of ${counted(rows, "row")}.`,
    against && comparisonText(against),
    drift && driftText(drift),
  ];
  print(lines.filter(Boolean).join("\n"));
}

export function define(command: Command): void {
  command
    .argument("[file]", "what `sayso batch` wrote, or - for stdin", "-")
    .option(
      "--model <spec>",
      "the learned file that answered, whose rows these are compared with (default: the settings')",
    )
    .option("--questions <file>", "the batch's questions (default: a learned file's own)");
  withColumnFlags(command)
    .option("--by <column>", "break the answers down by a column; may be repeated", repeated)
    .option("--against <file>", "an earlier batch's output, to show the shares that moved by more than chance")
    .option("--min-confidence <share>", "answers under this are unsure (default: those not certified, else 0.5)", share)
    .option("--examples <n>", "sure and unsure texts for each answer; 0 shows no text", wholeNumber(0, 20), 3)
    .option("--out <file>", "an .html or .md file (default: Markdown on stdout)")
    .addOption(new Option("--out-format <name>", "where --out does not say").choices(Object.keys(RENDERERS)))
    .option("--overwrite", "replace --out")
    .option("--json", "print the figures as JSON")
    .action(run);
}
