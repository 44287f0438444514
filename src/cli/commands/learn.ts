import { type Command, Option } from "commander";
import type { JournalRowsOptions } from "../../api/journal-rows.js";
import { type LearnOptions, type LearnResult, learnFrom } from "../../api/learn.js";
import { InvalidRequestError } from "../../core/errors.js";
import type { Questions } from "../../core/questions.js";
import { mapValues } from "../../core/records.js";
import { quote } from "../../core/suggest.js";
import { type LearnRow, withLevelNamed } from "../../learn/data-sets.js";
import type { LearnProgress } from "../../learn/learn-file.js";
import { learnReport, teacherReport } from "../../learn/report.js";
import type { UnlabelledRow } from "../../learn/unlabelled.js";
import { EMBEDDER_NAMES } from "../../models/learned/index.js";
import { type LabelledOptions, type LabelledRow, labelledRows } from "../../tables/labelled-rows.js";
import { type Progress, progressBar } from "../../text/progress-bar.js";
import { budgetOf, type CostFlags, withBudgetFlags } from "../flags/cost.js";
import { type JournalFlags, journalOptions, withJournalFlags } from "../flags/journal.js";
import { withRateFlags } from "../flags/pace.js";
import { type LabelledFlags, labelledOptions, withLabelledFlags } from "../flags/table.js";
import { betweenZeroAndOne, withReadingFlags } from "../flags/values.js";
import { Interrupted, interruption } from "../interrupt.js";
import { print, printJson, warn } from "../render/output.js";

interface Flags
  extends LabelledFlags,
    JournalFlags,
    CostFlags,
    Pick<LearnOptions, "concurrency" | "rate">,
    Pick<LearnOptions, "maxError" | "catchAllShare" | "embedder" | "reader" | "overwrite" | "truncate" | "verbatim"> {
  out: string;
  catchAll?: string;
  teacher?: string;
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
        current = { stage, bar: progressBar(stage, total, stage === "fitting" ? "steps" : "rows") };
      }
      current.bar.update(done, total);
    },
  };
}

/** The rows of a file or of the journal. With a teacher, those that have no label come after the others. */
async function* rowsOf(
  file: string | undefined,
  { teacher }: Flags,
  journal: JournalRowsOptions | undefined,
  table: LabelledOptions,
): AsyncGenerator<LearnRow | UnlabelledRow> {
  const { questions, onWarning } = table;
  const unlabelled: Omit<LabelledRow, "label">[] = [];
  const onUnlabelled = teacher === undefined ? undefined : unlabelled.push.bind(unlabelled);
  const source =
    file === undefined
      ? (await import("../../api/journal-rows.js")).journalRows({
          ...journal,
          questions,
          teaches: true,
          onUnlabelled,
          onWarning,
        })
      : labelledRows(file, { ...table, onUnlabelled });
  const placed = <Row extends Omit<LabelledRow, "label">>({ line, question, ...row }: Row) => ({
    ...row,
    // A decision is found by its id.
    line: file === undefined ? undefined : line,
    // So that --catch-all holds.
    question: question === questions?.[row.name] ? undefined : question,
  });
  for await (const row of source) yield placed(withLevelNamed(row));
  yield* unlabelled.map(placed);
}

async function run(file: string | undefined, flags: Flags): Promise<void> {
  const { out, overwrite, truncate, verbatim, maxError, catchAllShare, embedder, reader } = flags;
  const { teacher, concurrency, rate, maxCost, price } = flags;
  if (teacher === undefined && (concurrency ?? rate ?? maxCost ?? price) !== undefined)
    throw new InvalidRequestError(
      "--max-cost, --price, --concurrency and --rate are for a teacher\nAdd --teacher MODEL.",
    );
  const journal = journalOptions(file, flags);
  const table = await labelledOptions(flags);
  const rowsFile = file ?? (await import("../../journal/database.js")).journalPath();
  const reads = flags.questions === undefined ? [rowsFile] : [rowsFile, flags.questions];
  const bars = stageBars();
  // Answers that are on their way have been paid for.
  const signal = teacher === undefined ? undefined : interruption();
  const options: LearnOptions = {
    rows: rowsOf(file, flags, journal, table),
    column: file === undefined ? undefined : flags.column,
    questions: withCatchAll(table.questions, flags.catchAll),
    ...{ out, overwrite, truncate, verbatim, maxError, catchAllShare, embedder, reader },
    ...{ teacher, concurrency, rate, signal },
    onProgress: bars.update,
    onNote(note) {
      bars.stop();
      warn(note);
    },
  };
  try {
    show(await learnFrom(reads, options, budgetOf(flags)).finally(bars.stop), flags);
  } catch (error) {
    if (!(signal?.reason instanceof Interrupted)) throw error;
    process.exitCode = signal.reason.exitCode;
  }
}

function show({ file, reports, warnings, teacher }: LearnResult, { out, json }: Flags): void {
  for (const warning of warnings) warn(warning);
  const bytes = Buffer.byteLength(file);
  if (json) printJson({ out, bytes, reports, warnings, teacher });
  else print((teacher ? `${teacherReport(teacher)}\n\n` : "") + learnReport(reports, out, bytes));
}

export function define(command: Command): void {
  withLabelledFlags(command.argument("[file]", "a table of rows, or - for stdin"))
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
    .option("--no-reader", "never use the slow reader, even where it would be more accurate")
    .addOption(
      new Option(
        "--teacher <spec>",
        "have this model label the rows that have no label; read its vendor's terms first",
      ).conflicts("vendorAnswersAsLabels"),
    );
  withRateFlags(withBudgetFlags(command));
  withJournalFlags(withReadingFlags(command)).option("--json", "print the report as JSON").action(run);
}
