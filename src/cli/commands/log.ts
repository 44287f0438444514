import { chmodSync, existsSync, statSync } from "node:fs";
import { extname } from "node:path";
import { pipeline } from "node:stream/promises";
import { type Command, Option } from "commander";
import { InvalidRequestError } from "../../core/errors.js";
import { replaceFileFrom } from "../../files/replace.js";
import { checkOutput } from "../../files/writable.js";
import { inExistingJournal, journalPath } from "../../journal/database.js";
import { driftNotes } from "../../journal/drift.js";
import { entries, entriesOf } from "../../journal/entries.js";
import type { Entry } from "../../journal/entry.js";
import { EXPORT_COLUMNS, exportRows } from "../../journal/export.js";
import type { Filter } from "../../journal/filter.js";
import { PICKS, type PickOrder, pick } from "../../journal/picks.js";
import { prune } from "../../journal/prune.js";
import { recordLines } from "../../tables/write-rows.js";
import { escapedJson } from "../../text/escaped-json.js";
import { time, withJournalFilters } from "../flags/journal.js";
import { share, wholeNumber } from "../flags/values.js";
import { logTable } from "../render/log-table.js";
import { print, printJson, warn } from "../render/output.js";

const FORMATS = ["json", "jsonl", "csv", "tsv"] as const;
const SHOWN = 20;

type Format = (typeof FORMATS)[number];
type Entries = AsyncIterable<Entry> | Entry[];

interface Flags extends Omit<Filter, "id" | "questionId"> {
  unlabelled?: boolean;
  pick?: PickOrder;
  limit?: number;
  format?: Format;
  out?: string;
  overwrite?: boolean;
  prune?: Date;
  withLabelled?: boolean;
  json?: boolean;
}

function formatFor({ format, json, out }: Flags): Format | undefined {
  if (format || out === undefined) return format ?? (json ? "json" : undefined);
  const named = FORMATS.find((one) => extname(out).toLowerCase() === `.${one}`);
  if (named) return named;
  throw new InvalidRequestError(
    `the name ${out} says no format\nEnd it in .jsonl, .csv, .tsv or .json, or add --format.`,
  );
}

async function* jsonArray(all: Entries): AsyncGenerator<string> {
  let separator = "";
  yield "[";
  for await (const entry of all) {
    yield `${separator}${escapedJson(JSON.stringify(entry))}`;
    separator = ",\n";
  }
  yield "]\n";
}

async function selected(filter: Filter, order: PickOrder | undefined, limit: number | undefined): Promise<Entries> {
  if (!order) return entries(filter, limit);
  return (
    (await inExistingJournal((database) => entriesOf(database, pick(database, order, filter, limit ?? SHOWN)))) ?? []
  );
}

async function show(all: Entries, limit: number): Promise<void> {
  const shown: Entry[] = [];
  for await (const entry of all) shown.push(entry);
  if (shown.length > 0) print(logTable(shown.slice(0, limit)));
  else if (existsSync(journalPath())) warn("no decision in the journal fits");
  if (shown.length > limit) warn(`these are the first ${limit}; --limit shows more`);
}

/** The export holds what the journal does, so it is as private, even where it replaces a file that was not. */
async function save(lines: AsyncIterable<string>, out: string, { overwrite }: Flags): Promise<void> {
  checkOutput(out, { reads: ["", "-wal", "-shm"].map((end) => journalPath() + end), overwrite });
  if (statSync(out, { throwIfNoEntry: false })?.isFile()) chmodSync(out, 0o600);
  await replaceFileFrom(out, lines, { mode: 0o600 });
}

async function runPrune(before: Date, { withLabelled, json }: Flags): Promise<void> {
  const pruned = await prune(before, { withLabelled });
  const kept =
    pruned.keptLabelled > 0 ? ` Kept ${pruned.keptLabelled} with a label; --with-labelled removes those too.` : "";
  if (json) printJson(pruned);
  else print(`Removed ${pruned.removed} from before ${before.toISOString()}.${kept}`);
}

async function run(id: string | undefined, flags: Flags): Promise<void> {
  if (flags.prune && id === undefined) return runPrune(flags.prune, flags);
  if (flags.prune || flags.withLabelled)
    throw new InvalidRequestError("pruning goes by age alone\nsayso log --prune 30d --with-labelled");
  const filter = { ...flags, id, labelled: flags.unlabelled ? false : flags.labelled };
  const format = formatFor(flags);
  const notes = await inExistingJournal((database) => driftNotes(database, filter));
  if (!notes) warn("the journal is empty\nTurn it on with `sayso config set journal true`, then make some decisions.");
  for (const note of notes ?? []) warn(note);
  const limit = flags.limit ?? SHOWN;
  if (!format) return show(await selected(filter, flags.pick, flags.limit ?? SHOWN + 1), limit);
  const all = await selected(filter, flags.pick, flags.limit);
  const lines = format === "json" ? jsonArray(all) : recordLines(format, EXPORT_COLUMNS, exportRows(all));
  if (flags.out === undefined) return pipeline(lines, process.stdout, { end: false });
  await save(lines, flags.out, flags);
  if (flags.json) printJson({ out: flags.out, format });
}

export function define(command: Command): void {
  withJournalFilters(command.argument("[id]", "one decision's id, or its start"))
    .option("--until <when>", "only decisions before an age or a date", time)
    .option("--model <id>", "only those that this model was asked, or answered")
    .option("--labelled", "only answers with a label")
    .addOption(new Option("--unlabelled", "only answers without one").conflicts("labelled"))
    .option("--below <confidence>", "only answers with a lower confidence", share)
    .option("--search <text>", "only inputs that hold this text")
    .addOption(new Option("--pick <order>", "answers to label next: least sure first, or at random").choices(PICKS))
    .option("--limit <n>", `the most entries (default: ${SHOWN} in a table or a pick, else all)`, wholeNumber(1))
    .addOption(
      new Option("--format <name>", "export: whole entries as json, or else a row a question").choices(FORMATS),
    )
    .option("--out <file>", "export to this file, in the format that its name says")
    .option("--overwrite", "replace that file if it is there")
    .option("--json", "print whole entries, as one JSON array");
  // A filter that pruning ignored would delete more than the user meant.
  const others = command.options.map((option) => option.attributeName()).filter((name) => name !== "json");
  command
    .addOption(
      new Option("--prune <when>", "remove the decisions before an age (30d) or a date")
        .argParser(time)
        .conflicts(others),
    )
    .option("--with-labelled", "prune those that have a label too")
    .action(run);
}
