import type { DryRun } from "../../batch/dry-run.js";
import type { BatchSummary } from "../../batch/run.js";
import { own } from "../../core/records.js";
import { counted, dollars, grouped, oneLine, percent } from "../../text/wording.js";
import { columns } from "./output.js";

const MOST_ANSWERS = 8;

const priceText = (cost: number | undefined): string => (cost === undefined ? "price unknown" : dollars(cost));

const duration = (seconds: number): string =>
  seconds < 120 ? `${seconds.toFixed(1)} s` : `${Math.round(seconds / 60)} min`;

/** `tagged` is the number of rows, where the counts are of tags and so do not sum to it. */
function spreadRows(name: string, counts: Record<string, number>, tagged?: number): string[][] {
  const all = Object.entries(counts);
  const total = tagged ?? all.reduce((sum, [, count]) => sum + count, 0);
  if (total === 0) return [];
  const shown = all.length > MOST_ANSWERS ? all.filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1]) : all;
  const rest = shown.splice(MOST_ANSWERS);
  if (rest.length > 0 && !tagged)
    shown.push([`(${rest.length} more)`, rest.reduce((sum, [, count]) => sum + count, 0)]);
  const width = grouped(total).length;
  const rows = shown.map(([answer, count], at) => [
    at === 0 ? oneLine(name, 40) : "",
    oneLine(answer, 40),
    grouped(count).padStart(width),
    percent(count / total).padStart(4),
  ]);
  return rest.length > 0 && tagged ? [...rows, ["", `(${rest.length} more)`]] : rows;
}

/** What a batch did, for a person. */
export function summaryText(summary: BatchSummary): string {
  const { rows, asked, usage, seconds } = summary;
  const outcomes = (["answered", "empty", "refused", "failed"] as const)
    .filter((outcome) => outcome === "answered" || summary[outcome] > 0)
    .map((outcome) => `${grouped(summary[outcome])} ${outcome}`);
  const models = Object.entries(summary.models);
  const by = models.map(([model, count]) => (models.length > 1 ? `${model} (${counted(count, "row")})` : model));
  const tokens = counted(usage.inputTokens + usage.outputTokens, "token");
  return [
    `${counted(rows, "row")}: ${outcomes.join(", ")}. This run asked about ${counted(asked, "text")} in ${duration(seconds)}.`,
    columns(
      Object.entries(summary.spread).flatMap(([name, counts]) =>
        spreadRows(name, counts, own(summary.tagged ?? {}, name)),
      ),
    ),
    `${by.join(", ") || summary.model}: ${tokens}, ${priceText(usage.cost)}`,
  ]
    .filter((block) => block !== "")
    .join("\n\n");
}

/** What a batch would do, for a person. */
export function dryRunText({ model, rows, texts, failed, estimate, request }: DryRun & { model: string }): string {
  const failing = failed > 0 ? `; ${counted(failed, "row")} would fail` : "";
  const output = estimate.outputTokens > 0 ? ` and ${counted(estimate.outputTokens, "output token")}` : "";
  const lines = [
    `${counted(rows, "row")}, ${counted(texts, "different text")} to ask about${failing}.`,
    `Estimated cost on ${model}: about ${counted(estimate.inputTokens, "input token")}${output}, ${priceText(estimate.cost)}`,
  ];
  if (request) {
    const where = request.url === undefined ? "stays on this machine" : `would be POST ${request.url}`;
    lines.push("", `The first request ${where}`, JSON.stringify(request.body, null, 2));
  }
  return lines.join("\n");
}
