import { outcomeOf } from "../../core/answers.js";
import { own } from "../../core/records.js";
import type { Entry } from "../../journal/entry.js";
import { oneLine, outcomeText } from "../../text/wording.js";
import { columns } from "./output.js";

/** As `2026-01-31 09:00`, on the user's own clock. */
export const localTime = (time: string): string => new Date(time).toLocaleString("sv").slice(0, 16);

function rowsOf(entry: Entry): string[][] {
  return Object.entries(entry.questions).map(([name, question], index) => {
    const [answer, label] = [own(entry.answers, name), own(entry.labels, name)];
    const levels = question.type === "score" ? question.levels : undefined;
    const said =
      answer && answer.type !== "refusal"
        ? [oneLine(outcomeText(outcomeOf(answer), levels), 24), answer.confidence.toFixed(2)]
        : ["(refused)", ""];
    return [
      ...(index === 0 ? [entry.id.slice(0, 8), localTime(entry.time), oneLine(entry.origin, 12)] : ["", "", ""]),
      oneLine(name === "answer" ? question.instructions : name, 24),
      ...said,
      label ? oneLine(outcomeText(label.value, levels), 24) : "",
      oneLine(own(entry.sources, name)?.model ?? entry.model, 32),
      index === 0 ? oneLine(entry.input, 48) : "",
      ...(index === 0 && entry.metadata ? [oneLine(entry.metadata, 48)] : []),
    ];
  });
}

/** A line for each question of each entry. */
export function logTable(entries: readonly Entry[]): string {
  const header = ["id", "time", "origin", "question", "answer", "conf.", "label", "model", "input"];
  if (entries.some(({ metadata }) => metadata)) header.push("metadata");
  return columns([header, ...entries.flatMap(rowsOf)]);
}
