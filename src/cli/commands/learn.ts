import { type Command, Option } from "commander";
import { type LearnOptions, learnFrom } from "../../api/learn.js";
import { InvalidRequestError } from "../../core/errors.js";
import type { Questions } from "../../core/questions.js";
import { mapValues } from "../../core/records.js";
import { quote } from "../../core/suggest.js";
import { type LearnRow, withLevelNamed } from "../../learn/data-sets.js";
import type { LearnProgress } from "../../learn/learn-file.js";
import { learnReport } from "../../learn/report.js";
import { EMBEDDER_NAMES } from "../../models/learned/index.js";
import { labelledRows } from "../../tables/labelled-rows.js";
import { type Progress, progressBar } from "../../text/progress-bar.js";
import { type JournalFlags, journalOptions, withJournalFlags } from "../flags/journal.js";
import { type LabelledFlags, labelledOptions, withLabelledFlags } from "../flags/table.js";
import { betweenZeroAndOne, withReadingFlags } from "../flags/values.js";
import { print, printJson, warn } from "../render/output.js";

interface Flags
  extends LabelledFlags,
    JournalFlags,
    Pick<LearnOptions, "maxError" | "catchAllShare" | "embedder" | "reader" | "overwrite" | "truncate" | "verbatim"> {
  out: string;
  catchAll?: string;
  json?: boolean;
}

function withCatchAll(questions: Questions | undefined, catchAll: string | undefined): Questions | undefined {
  if (catchAll === undefined) return questions;
  const changed = mapValues(questions ?? {}, (question) =>
    question.type === "choice" && Object.hasOwn(question.options, catchAll) ? { ...question, catchAll } : question,
  );
  if (Object.values(changed).some((question) => question.type === "choice" && question.catchAll === catchAll))
    return changed;
  throw new InvalidRequestError(
    `no choice in --questions has the option ${quote(catchAll)}\nGive --catch-all one of the options.`,
  );
}

/** One bar at a time, for whichever stage is at work. */
function stageBars(): { update(progress: LearnProgress): void; stop(): void } {
  let current: { stage: string; bar: Progress } | undefined;
  const stop = (): void => current?.bar.stop();
  return {
    stop,
    update({ stage, done, total }) {
      if (current?.stage !== stage) {
        stop();
        current = { stage, bar: progressBar(stage, total, stage === "fitting" ? "percent" : "rows") };
      }
      current.bar.update(done, total);
    },
  };
}

async function run(file: string | undefined, flags: Flags): Promise<void> {
  const { out, overwrite, truncate, verbatim, maxError, catchAllShare, embedder, reader } = flags;
  const journal = journalOptions(file, flags);
  const table = await labelledOptions(flags);
  const questions = withCatchAll(table.questions, flags.catchAll);
  const source =
    file === undefined
      ? (await import("../../api/journal-rows.js")).journalRows({
          ...journal,
          questions: table.questions,
          onWarning: table.onWarning,
        })
      : labelledRows(file, table);
  async function* rows(): AsyncGenerator<LearnRow> {
    for await (const read of source) {
      // A decision is found by its id.
      const row = { ...withLevelNamed(read), line: file === undefined ? undefined : read.line };
      yield row.question === table.questions?.[row.name] ? { ...row, question: undefined } : row;
    }
  }
  const rowsFile = file ?? (await import("../../journal/database.js")).journalPath();
  const reads = flags.questions === undefined ? [rowsFile] : [rowsFile, flags.questions];
  const bars = stageBars();
  const options = {
    rows: rows(),
    column: file === undefined ? undefined : flags.column,
    questions,
    out,
    overwrite,
    truncate,
    verbatim,
    maxError,
    catchAllShare,
    embedder,
    reader,
    onProgress: bars.update,
  };
  const { file: text, reports, warnings } = await learnFrom(reads, options).finally(bars.stop);
  for (const warning of warnings) warn(warning);
  const bytes = Buffer.byteLength(text);
  if (flags.json) printJson({ out, bytes, reports, warnings });
  else print(learnReport(reports, out, bytes));
}

export function define(command: Command): void {
  withLabelledFlags(command.argument("[file]", "a table of labelled rows, or - for stdin"))
    .requiredOption("--out <file>", "the learned file to write; its name ends in .sayso.json")
    .option("--overwrite", "let --out replace a file that is not a learned one")
    .option(
      "--max-error <share>",
      "hold rows out to certify a threshold for this error, such as 0.05",
      betweenZeroAndOne,
    )
    .addOption(
      new Option("--embedder <name>", "multilingual serves other languages").choices(EMBEDDER_NAMES).default("english"),
    )
    .option("--catch-all <name>", "the option for text that fits no other (default: other, none or oos)")
    .option("--catch-all-share <share>", "how much of real input fits no other option", betweenZeroAndOne)
    .option("--no-reader", "never use the slow reader, even where it would be more accurate");
  withJournalFlags(withReadingFlags(command)).option("--json", "print the report as JSON").action(run);
}
