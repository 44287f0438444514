import type { AnswerTo, ChoiceAnswer, Rating } from "../core/answers.js";
import { withoutRefusals } from "../core/ask.js";
import type { DecisionResult, Source } from "../core/model.js";
import {
  type ChoiceExtras,
  choice,
  type GivenOptions,
  type Input,
  predicate,
  type Question,
  score,
} from "../core/questions.js";
import { type DecideOptions, decideWithRefusals } from "./decide.js";

/** What `decide()` takes beside the input and the questions. */
export type ShortcutOptions = Omit<DecideOptions, "input" | "questions">;

/** What comes with a shortcut's answer: who gave it, the decision's id and any warnings. */
export type AnswerDetails = Source & Pick<DecisionResult, "id" | "warnings">;

async function answerTo<Q extends Question>(
  input: Input,
  answer: Q,
  call?: ShortcutOptions,
): Promise<AnswerTo<Q> & AnswerDetails> {
  const { id, answers, sources, warnings } = withoutRefusals(
    await decideWithRefusals({ ...call, input, questions: { answer } }),
  );
  // `ask` has checked the answer against its question.
  return { ...answers.answer, ...sources.answer, id, warnings } as AnswerTo<Q> & AnswerDetails;
}

/**
 * Picks one option. A model picks one even when none fits, so offer an `other`.
 * @example const { choice, confidence } = await choose(email, "Which team?", { refund: "Wants money back", other: null });
 */
export async function choose<Key extends string | number>(
  input: Input,
  instructions: string,
  options: GivenOptions<Key>,
  { catchAll, examples, ...call }: ShortcutOptions & NoInfer<ChoiceExtras<`${Key}`>> = {},
): Promise<ChoiceAnswer<`${Key}`> & AnswerDetails> {
  return answerTo(input, choice(instructions, options, { catchAll, examples }), call);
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
 * A place on a scale whose levels go from lowest to highest. `score` is the mean level, counted from 0, and `level` the likeliest.
 * @example const { score } = await rate(email, "How upset is the writer?", ["calm", "annoyed", "furious"]);
 */
export async function rate<Level extends string>(
  input: Input,
  instructions: string,
  levels: readonly Level[],
  call?: ShortcutOptions,
): Promise<Rating<Level> & AnswerDetails> {
  return answerTo(input, score(instructions, levels), call);
}
