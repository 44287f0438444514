import type { Rate, StopReport } from "../../nudge/evaluate.js";
import { percent } from "../../text/wording.js";
import { columns } from "./output.js";

const rate = ({ count, of }: Rate): string => (of === 0 ? "-" : `${percent(count / of, 1)} (${count}/${of})`);

const ROWS: Record<string, (report: StopReport) => string> = {
  "Unfinished caught": (report) => rate(report.caught),
  "  without cut-offs": (report) => rate(report.caughtWithoutCutoffs),
  "Waiting nudged": (report) => rate(report.waitingNudged),
  "Done nudged": (report) => rate(report.doneNudged),
  "Waiting or done nudged": (report) => rate(report.othersNudged),
  "Nudges that were right": (report) => rate(report.rightNudges),
  AUROC: (report) => report.auroc?.toFixed(2) ?? "-",
};

/** One column for each report, under its title. */
export function stopTable(reports: readonly (readonly [title: string, report: StopReport])[]): string {
  const rows = Object.entries(ROWS).map(([name, cell]) => [name, ...reports.map(([, report]) => cell(report))]);
  return columns([["", ...reports.map(([title]) => title)], ...rows]);
}
