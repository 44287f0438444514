import { inputOf } from "../tables/input-columns.js";
import { oneLine } from "../text/wording.js";
import type { AnsweredTable } from "./answered-table.js";
import type { TextSample } from "./drift.js";
import { type QuestionSummary, QuestionTally, type TallyOptions } from "./question-tally.js";

/** What a batch's output comes to. A row is counted as the first of failed, refused and empty that holds for any question. */
export interface Summary {
  file: string;
  rows: number;
  failed: number;
  refused: number;
  empty: number;
  /** The first few that answered. */
  models: string[];
  questions: QuestionSummary[];
}

export interface SummaryOptions extends TallyOptions {
  textColumns: readonly string[];
  /** Is offered every row. */
  sample?: TextSample;
}

export const EXCERPT_CHARACTERS = 280;
const MOST_MODELS = 5;
const UNANSWERED = ["failed", "refused", "empty"] as const;

export async function summarize(
  { asked, theirs, resultsIn }: AnsweredTable,
  options: SummaryOptions,
): Promise<Summary> {
  const { groupings, textColumns, sample } = options;
  const tallies = asked.map((one) => new QuestionTally(one, options));
  const counts = { rows: 0, failed: 0, refused: 0, empty: 0 };
  const models = new Set<string>();
  for await (const row of theirs.rows) {
    const results = resultsIn(row);
    const groups = groupings.map(({ groupOf }) => groupOf(row));
    const textOf = (): string => oneLine(inputOf(row, textColumns), EXCERPT_CHARACTERS);
    for (const [at, tally] of tallies.entries()) tally.add(results[at], groups, textOf);
    counts.rows++;
    const unanswered = UNANSWERED.find((kind) => results.includes(kind));
    if (unanswered) counts[unanswered]++;
    for (const result of results)
      if (typeof result === "object" && result.model && models.size < MOST_MODELS) models.add(result.model);
    sample?.offer(() => inputOf(row, textColumns));
  }
  return { file: theirs.name, ...counts, models: [...models], questions: tallies.map((tally) => tally.summary()) };
}
