// All that a report says, and in what order.
import { basename } from "node:path";
import { sum } from "../stats/sum.js";
import { counted, grouped, percent } from "../text/wording.js";
import { type Block, type Section, shareText } from "./blocks.js";
import { type Change, type Comparison, FALSE_ALARMS, moveOf, shareOf } from "./changes.js";
import { type Drift, LEAST_TEXTS } from "./drift.js";
import type { AnswerCount, Breakdown, Example, QuestionSummary } from "./question-tally.js";
import type { Summary } from "./summary.js";

export interface Report extends Summary {
  against?: Comparison;
  drift?: Drift;
}

const MOST_BARS = 25;
const MOST_COLUMNS = 8;
const MOST_UNFOLDED = 10;
const MOST_CHANGES = 30;

const text = (words: string, tone?: "quiet" | "alarm" | "calm"): Block => ({ type: "text", text: words, tone });
const section = (title: string, blocks: Block[], note?: string): Section => ({ type: "section", title, note, blocks });
const part = (count: number, of: number): number => shareOf({ count, of });

export function driftText(drift: Drift): string {
  const model = basename(drift.model);
  const unchecked = `The rows were not compared with those that ${model} learned from`;
  if (!("texts" in drift)) {
    return drift.verdict === "no-profile"
      ? `${unchecked}: it is too old, or had too few, to tell what they were like. Learn it again.`
      : `${unchecked}: that takes ${LEAST_TEXTS} different texts.`;
  }
  const basis = `going by ${counted(drift.texts, "text")}`;
  return drift.verdict === "alike"
    ? `The rows still look like those that ${model} learned from, ${basis}.`
    : `The rows no longer look like those that ${model} learned from, ${basis}. It is time to label some of them, and to learn and certify again.`;
}

export function comparisonText({ file, rows, compared, changes }: Comparison): string {
  if (compared === 0)
    return `Nothing could be compared with ${basename(file)}, as one of the two files has no answers.`;
  const moved = changes.length > 0 ? grouped(changes.length) : "none";
  return `Against ${basename(file)} (${counted(rows, "row")}), ${moved} of ${counted(compared, "share")} moved by more than chance.`;
}

function changeRow(change: Change): string[] {
  const what =
    change.kind === "failed"
      ? "Failed or refused"
      : `${change.question}: ${change.kind === "answer" ? change.answer : "(unsure)"}`;
  const points = 100 * moveOf(change);
  const move = `${points > 0 ? "▲" : "▼"} ${Math.abs(points).toFixed(Math.abs(points) < 0.1 ? 2 : 1)} points`;
  return [what, shareText(shareOf(change.was)), shareText(shareOf(change.now)), move];
}

function comparisonBlocks(against: Comparison, models: readonly string[]): Block[] {
  const rows = against.changes.slice(0, MOST_CHANGES).map(changeRow);
  const notes = [
    against.changes.length > MOST_CHANGES && `These are the ${MOST_CHANGES} that moved furthest.`,
    rows.length > 0 && `Chance alone would list any share in at most ${percent(FALSE_ALARMS)} of reports.`,
    models.length > 0 &&
      against.models.length > 0 &&
      against.models.toSorted().join() !== models.toSorted().join() &&
      `The earlier rows were answered by ${against.models.join(", ")}, and another model can move shares too.`,
  ].filter(Boolean);
  return [
    text(comparisonText(against)),
    ...(rows.length > 0 ? [{ type: "table" as const, rows: [["Share", "Before", "Now", "Change"], ...rows] }] : []),
    ...(notes.length > 0 ? [text(notes.join(" "), "quiet")] : []),
  ];
}

function driftBlocks(drift: Drift): Block[] {
  if (!("texts" in drift)) return [text(driftText(drift), "quiet")];
  const lists = [{ title: "Typical of what is new", texts: drift.examples.map((one) => ({ text: one })) }];
  const verdict = text(driftText(drift), drift.verdict === "alike" ? "calm" : "alarm");
  return drift.examples.length > 0 ? [verdict, { type: "texts", lists }] : [verdict];
}

/** A scale keeps its order. Other answers go from the commonest down. */
function ordered({ type, answers }: QuestionSummary): AnswerCount[] {
  if (type === "score") return answers;
  return type === "predicate" ? answers.toReversed() : answers.toSorted((a, b) => b.rows - a.rows);
}

function barBlocks(question: QuestionSummary): Block[] {
  const { answered } = question;
  const bars = ordered(question).map(({ name, rows, unsure }) => ({
    label: name,
    share: part(rows, answered),
    unsure: part(unsure, answered),
    rows,
  }));
  if (bars.length <= MOST_BARS) return [{ type: "bars", bars }];
  const rest = bars.slice(MOST_BARS).map(({ label, share, rows }) => [label, shareText(share), grouped(rows)]);
  const table: Block = { type: "table", rows: [["Answer", "Share", "Rows"], ...rest] };
  return [
    { type: "bars", bars: bars.slice(0, MOST_BARS) },
    { ...section(counted(rest.length, "more answer"), [table]), isFolded: true },
  ];
}

function breakdown(question: QuestionSummary, { column, period, groups }: Breakdown): Section {
  const isScale = question.type === "score";
  const given = ordered(question).filter(({ rows }) => rows > 0 || isScale);
  const shown = isScale ? given : given.slice(0, MOST_COLUMNS);
  const places = shown.map((answer) => question.answers.indexOf(answer));
  const rows = groups.map(({ name, answered, rows }) => ({
    label: name,
    count: answered,
    shares: places.map((at) => part(rows[at] ?? 0, answered)),
  }));
  const isWhole = question.type !== "tags" && shown.length === given.length;
  const columns = shown.map(({ name }) => name);
  const note = shown.length < given.length ? `The ${shown.length} commonest answers` : undefined;
  const title = `By ${column}${period && period !== column.toLowerCase() ? `, for each ${period}` : ""}`;
  return section(title, [{ type: "shares", heading: column, columns, rows, isWhole, isScale }], note);
}

function exampleBlocks(question: QuestionSummary): Block[] {
  const listed = (title: string, examples: readonly Example[]) => ({
    title,
    texts: examples.map((one) => ({ text: one.text, note: one.confidence.toFixed(2) })),
  });
  const sections = ordered(question)
    .filter(({ surest }) => surest.length > 0)
    .map(({ name, rows, surest, leastSure }) => {
      const lists = [listed("Surest", surest), listed("Least sure", leastSure)].filter(({ texts }) => texts.length > 0);
      return section(name, [{ type: "texts", lists }], counted(rows, "row"));
    });
  const rest = sections.splice(MOST_UNFOLDED);
  if (rest.length > 0) sections.push({ ...section(counted(rest.length, "more answer"), rest), isFolded: true });
  return sections.length > 0 ? [section("Texts for each answer", sections, "With the model's confidence")] : [];
}

function questionSection(question: QuestionSummary): Section {
  const { name, type, instructions, answered, unsure, unsureBelow, by } = question;
  if (answered === 0) return section(instructions, [text("No row was answered.")], name);
  const meaning = unsureBelow === "certified" ? "not certified" : `a confidence under ${unsureBelow}`;
  const several = type === "tags" ? " A row can have several tags." : "";
  const lead = `${counted(answered, "row")} answered, ${shareText(part(unsure, answered))} of them unsure (${meaning}).${several}`;
  const blocks = [...barBlocks(question), ...by.map((one) => breakdown(question, one)), ...exampleBlocks(question)];
  return section(instructions, [text(lead), ...blocks], name);
}

export function outline(report: Report): Section {
  const { file, rows, failed, refused, empty, models, questions, against, drift } = report;
  const unsure = part(sum(questions.map((one) => one.unsure)), sum(questions.map((one) => one.answered)));
  const ofRows = (count: number, what: string): [string, string] => [
    shareText(part(count, rows)),
    count > 0 ? `${what} (${counted(count, "row")})` : what,
  ];
  const figures: [string, string][] = [
    [grouped(rows), rows === 1 ? "row" : "rows"],
    [shareText(unsure), "of answers unsure"],
    ofRows(failed, "failed"),
    ...(refused > 0 ? [ofRows(refused, "refused")] : []),
    ...(empty > 0 ? [ofRows(empty, "had no text")] : []),
  ];
  const changed = [...(drift ? driftBlocks(drift) : []), ...(against ? comparisonBlocks(against, models) : [])];
  const blocks: Block[] = [
    { type: "figures", figures },
    ...(changed.length > 0 ? [section("What changed", changed)] : []),
    ...questions.map(questionSection),
  ];
  return section(basename(file), blocks, models.length > 0 ? `Answered by ${models.join(", ")}` : undefined);
}
