import { type ComponentChildren, h, type JSX } from "preact";
import { type Answer, probabilityOfOutcome } from "../src/core/answers.js";
import { outcomesOf, type Question, type SingleOutcome } from "../src/core/questions.js";
import { own } from "../src/core/records.js";
import { outcomeText, percent } from "../src/text/wording.js";

/** One outcome of a question, and the probability that the model gave it. */
export interface Share {
  outcome: SingleOutcome;
  text: string;
  description?: string | null;
  probability: number;
}

/** In the question's own order, but with yes before no. */
export function sharesOf(question: Question, answer: Answer): Share[] {
  const shares = outcomesOf(question).map((outcome) => ({
    outcome,
    text: outcomeText(outcome, question.type === "score" ? question.levels : undefined),
    description:
      question.type === "score" ? undefined : own<string | null | undefined>({ ...question.options }, String(outcome)),
    probability: probabilityOfOutcome(answer, outcome),
  }));
  return question.type === "predicate" ? shares.reverse() : shares;
}

export const likeliestFirst = (shares: readonly Share[]): Share[] =>
  shares.toSorted((a, b) => b.probability - a.probability);

/** Lets a long name wrap after an underscore. */
export const breakable = (name: string): ComponentChildren =>
  name.split(/(?<=_)/).flatMap((part) => [part, h("wbr", null)]);

interface BarProps {
  probability: number;
  lead: boolean;
  children: ComponentChildren;
}

export function Bar({ probability, lead, children }: BarProps): JSX.Element {
  return (
    <span class={lead ? "bar lead" : "bar"}>
      <span class="name">{children}</span>
      <span class="track">
        <span style={{ width: percent(probability, 2) }} />
      </span>
      <span class="figure">{percent(probability)}</span>
    </span>
  );
}
