import { type Command, InvalidArgumentError, Option } from "commander";
import type { JournalRowsOptions } from "../../api/journal-rows.js";
import type { LabelsFrom } from "../../api/journal-wordings.js";
import { InvalidRequestError } from "../../core/errors.js";

export interface JournalFlags
  extends Pick<JournalRowsOptions, "question" | "since" | "origin" | "answeredBy" | "rename" | "labelsFrom"> {
  fromJournal?: boolean;
  vendorAnswersAsLabels?: boolean;
}

const UNIT_MS: Record<string, number> = { s: 1e3, m: 60e3, h: 3600e3, d: 86_400e3, w: 604_800e3 };

/** Reads a flag's value as a time: an age such as `30d`, or an ISO date, which is local unless it has a zone. */
export function time(value: string): Date {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?) ?(s|m|h|d|w|sec|min|hour|day|week)(?:(?<=\w{3})s)?$/.exec(value) ?? [];
  const [day] = /^\d{4}-\d\d-\d\d/.exec(value) ?? [];
  // Date would read 30 February as a day of March.
  const isDay = day !== undefined && new Date(day).toJSON()?.startsWith(day);
  const date = new Date(
    isDay ? value.replace(/^.{10}$/, "$&T00:00") : Date.now() - Number(count) * (UNIT_MS[unit.charAt(0)] ?? 0),
  );
  if (!Number.isNaN(date.getTime())) return date;
  throw new InvalidArgumentError(
    "Give an age such as 30m, 12h, 7d or 4w, or a date such as 2026-01-31 or 2026-01-31T09:00Z.",
  );
}

/** Adds the flags that narrow the journal. */
export function withJournalFilters(command: Command): Command {
  return command
    .option("--question <name>", "only the journal's questions of this name")
    .option("--since <when>", "only the journal's decisions since an age (7d) or a date (2026-01-31)", time)
    .option("--origin <name>", "only those from code, cli, edge, guard, tools, nudge, batch or server");
}

function wordings(value: string, earlier: readonly LabelsFrom[]): LabelsFrom[] {
  const [, name, id] = /^(.+)=(\d+)$/s.exec(value) ?? [];
  if (name && id) return [...earlier, [name, Number(id)]];
  throw new InvalidArgumentError("Give a question's name and the number that was offered for it, such as team=3.");
}

/** Adds the flags of every command that can take its labelled rows from the journal. */
export function withJournalFlags(command: Command): Command {
  command.option("--from-journal", "take the labelled decisions of the journal, in place of a file");
  const labelsFrom = new Option(
    "--labels-from <name=number>",
    "take the journal's labels of a question's earlier wording",
  );
  return withJournalFilters(command)
    .addOption(labelsFrom.argParser(wordings).default([], "none"))
    .option(
      "--vendor-answers-as-labels",
      "take a vendor's answer where the journal has no label; read the vendor's terms first (TypeSafe's forbid learning from Jev's)",
    );
}

/** What `journalRows` needs from the flags, or undefined when the rows are those of `file`. Checks that it is one or the other. */
export function journalOptions(file: string | undefined, flags: JournalFlags): JournalRowsOptions | undefined {
  const { fromJournal = false, question, since, origin, answeredBy, vendorAnswersAsLabels: vendorAnswers } = flags;
  if (fromJournal === (file !== undefined)) {
    throw new InvalidRequestError("give one source of labelled rows\nName a file, or else add --from-journal.");
  }
  const options = { question, since, origin, answeredBy, vendorAnswers };
  const { rename, labelsFrom } = flags;
  if (fromJournal) return { ...options, rename, labelsFrom };
  if (!labelsFrom?.length && Object.values(options).every((value) => value === undefined)) return undefined;
  throw new InvalidRequestError(
    "--question, --since, --origin, --answered-by, --labels-from and --vendor-answers-as-labels go with --from-journal\nA file's questions are given with --questions FILE.",
  );
}
