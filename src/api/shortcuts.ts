import type { ChoiceAnswer, ScoreAnswer } from "../core/answers.js";
import { choice, type Input, predicate, score } from "../core/questions.js";
import { type DecideOptions, decide } from "./decide.js";

/** What `decide()` takes beside the input and the questions. */
export type ShortcutOptions = Omit<DecideOptions, "input" | "questions">;

/**
 * Picks one option. A model picks one even when none fits, so offer an `other`.
 * @example const { choice, confidence } = await choose(email, "Which team?", { refund: "Wants money back", other: null });
 */
export async function choose<Key extends string | number>(
  input: Input,
  instructions: string,
  options: Record<Key, string | null>,
  { catchAll, ...call }: ShortcutOptions & { catchAll?: NoInfer<`${Key}`> } = {},
): Promise<ChoiceAnswer<`${Key}`>> {
  const answer = choice<string>(instructions, options, { catchAll });
  // The answer has been checked against these options.
  return (await decide({ ...call, input, questions: { answer } })).answers.answer as ChoiceAnswer<`${Key}`>;
}

/**
 * The probability that the answer to a yes/no question is yes.
 * @example if ((await probabilityOf(email, "Is it urgent?")) > 0.8) page(onCall);
 */
export async function probabilityOf(input: Input, instructions: string, call?: ShortcutOptions): Promise<number> {
  return (await decide({ ...call, input, questions: { answer: predicate(instructions) } })).answers.answer.probability;
}

/**
 * A place on a scale whose levels go from lowest to highest. `score` is the mean level, counted from 0.
 * @example const { score } = await rate(email, "How upset is the writer?", ["calm", "annoyed", "furious"]);
 */
export async function rate(
  input: Input,
  instructions: string,
  levels: readonly string[],
  call?: ShortcutOptions,
): Promise<ScoreAnswer> {
  return (await decide({ ...call, input, questions: { answer: score(instructions, levels) } })).answers.answer;
}
