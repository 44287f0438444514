import { type Answer, outcomeOf } from "../../core/answers.js";
import type { DecisionResult } from "../../core/model.js";
import type { Question, Questions } from "../../core/questions.js";
import { own } from "../../core/records.js";
import { oneLine, outcomeText, percent } from "../../text/wording.js";
import { columns } from "./output.js";

const BAR_WIDTH = 24;
const MOST_OPTIONS = 8;

type Bar = [label: string, probability: number];

function barsOf(question: Question, answer: Answer): Bar[] {
  if (answer.type === "choice" || answer.type === "tags")
    return Object.entries(answer.probabilities).sort((a, b) => b[1] - a[1]);
  if (answer.type === "predicate")
    return [
      ["yes", answer.probability],
      ["no", 1 - answer.probability],
    ];
  const levels = question.type === "score" ? question.levels : [];
  return answer.probabilities.map((probability, level) => [`${level} ${levels[level]}`, probability]);
}

function verdictOf(answer: Answer): string {
  if (answer.type !== "score") return outcomeText(outcomeOf(answer));
  return `${answer.score.toFixed(2)} of ${answer.probabilities.length - 1}`;
}

function row([label, probability]: Bar): string[] {
  const filled = Math.round(probability * BAR_WIDTH);
  const bar = "█".repeat(filled).padEnd(BAR_WIDTH, "░");
  return [`  ${oneLine(label, 40)}`, bar, percent(probability).padStart(4)];
}

/** Each question with its verdict, and a bar for each likely outcome. */
export function answerBars(questions: Questions, { answers, sources }: DecisionResult): string {
  const blocks = Object.entries(questions).flatMap(([name, question]) => {
    const answer = own(answers, name);
    if (!answer) return [];
    const bars = barsOf(question, answer);
    const rest = answer.type === "choice" && bars.length > MOST_OPTIONS + 1 ? bars.splice(MOST_OPTIONS) : [];
    if (rest.length > 0) bars.push([`(${rest.length} more)`, rest.reduce((sum, [, p]) => sum + p, 0)]);
    // Tags have no sum to speak of, and each one that was given is shown.
    if (answer.type === "tags") bars.splice(Math.max(MOST_OPTIONS, answer.tags.length + 1));
    const source = own(sources, name);
    const details = `confidence ${answer.confidence.toFixed(2)}, ${source?.model}${source?.certified ? ", certified" : ""}`;
    return `${question.instructions} ${verdictOf(answer)} (${details})\n${columns(bars.map(row))}`;
  });
  return blocks.join("\n\n");
}
