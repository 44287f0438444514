import { outcomeOf } from "../core/answers.js";
import type { Outcome, Question } from "../core/questions.js";
import { own } from "../core/records.js";
import type { Entry } from "./entry.js";

export const EXPORT_COLUMNS = [
  "id",
  "time",
  "origin",
  "input",
  "name",
  "answer",
  "confidence",
  "model",
  "certified",
  "label",
  "labelSource",
  "random",
  "durationMs",
  "cost",
  "question",
  "probabilities",
  "inputType",
  "revision",
  "metadata",
] as const;

/** A level by its text: in a cell, the index 2 could not be told from a level that is named "2". */
const spelt = (outcome: Outcome, question: Question): Outcome =>
  question.type === "score" ? (question.levels[Number(outcome)] ?? outcome) : outcome;

/** A row for each question of each entry. `eval` and `learn` read such rows as a table of labels. */
export async function* exportRows(
  entries: AsyncIterable<Entry> | Iterable<Entry>,
): AsyncGenerator<Record<(typeof EXPORT_COLUMNS)[number], unknown>> {
  for await (const entry of entries) {
    for (const [index, [name, question]] of Object.entries(entry.questions).entries()) {
      const [given, source, label] = [own(entry.answers, name), own(entry.sources, name), own(entry.labels, name)];
      const answer = given?.type === "refusal" ? undefined : given;
      yield {
        id: entry.id,
        time: entry.time,
        origin: entry.origin,
        input: entry.input,
        name,
        answer: answer ? spelt(outcomeOf(answer), question) : null,
        confidence: answer?.confidence,
        model: source?.model,
        certified: source?.certified,
        label: label && spelt(label.value, question),
        labelSource: label?.source,
        random: label?.random,
        durationMs: entry.durationMs,
        // On the first row only, so that the column sums to what was spent.
        cost: index === 0 ? entry.usage.cost : undefined,
        question,
        probabilities: answer?.type === "predicate" ? answer.probability : answer?.probabilities,
        inputType: typeof entry.input === "string" ? "text" : "json",
        revision: source?.revision,
        metadata: entry.metadata,
      };
    }
  }
}
