import type { AnswerTo, ChoiceAnswer, ScoreAnswer } from "../core/answers.js";
import type { DecisionResult, Source } from "../core/model.js";
import { choice, type Input, predicate, type Question, score } from "../core/questions.js";
import { type DecideOptions, decide } from "./decide.js";

/** What `decide()` takes beside the input and the questions. */
export type ShortcutOptions = Omit<DecideOptions, "input" | "questions">;

/** What comes with a shortcut's answer: who gave it, the decision's id and any warnings. */
export type AnswerDetails = Source & Pick<DecisionResult, "id" | "warnings">;

async function answerTo<Q extends Question>(
  input: Input,
  answer: Q,
  call?: ShortcutOptions,
): Promise<AnswerTo<Q> & AnswerDetails> {
  const { id, answers, sources, warnings } = await decide({ ...call, input, questions: { answer } });
  const details: AnswerDetails = { ...sources.answer, id, warnings };
  return { ...answers.answer, ...details };
}

/**
 * Picks one option. A model picks one even when none fits, so offer an `other`.
 * @example const { choice, confidence } = await choose(email, "Which team?", { refund: "Wants money back", other: null });
 */
export async function choose<Key extends string | number>(
  input: Input,
  instructions: string,
  options: Record<Key, string | null>,
  { catchAll, ...call }: ShortcutOptions & { catchAll?: NoInfer<`${Key}`> } = {},
): Promise<ChoiceAnswer<`${Key}`> & AnswerDetails> {
  return answerTo(input, choice(instructions, options, { catchAll }), call);
}

/**
 * The probability that the answer to a yes/no question is yes. A number has no room for warnings, so they are
 * emitted as the process's, of the type `SaysoWarning`.
 * @example if ((await probabilityOf(email, "Is it urgent?")) > 0.8) page(onCall);
 */
export async function probabilityOf(input: Input, instructions: string, call?: ShortcutOptions): Promise<number> {
  const { probability, warnings } = await answerTo(input, predicate(instructions), call);
  for (const warning of warnings) {
    if (typeof globalThis.process?.emitWarning === "function") process.emitWarning(warning, "SaysoWarning");
    else console.warn(`SaysoWarning: ${warning}`);
  }
  return probability;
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
): Promise<ScoreAnswer & AnswerDetails> {
  return answerTo(input, score(instructions, levels), call);
}
