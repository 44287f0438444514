/** What a question is about: a text, or a JSON object or array. */
export type Input = string | object;

/** A yes/no question. */
export interface PredicateQuestion {
  type: "predicate";
  instructions: string;
  /** What a yes and a no mean, where the question alone does not say. */
  options?: { true?: string; false?: string };
}

/** A pick of one option. */
export interface ChoiceQuestion<Name extends string = string> {
  type: "choice";
  instructions: string;
  /** Each option's name and its description; null when the name says enough. */
  options: Record<Name, string | null>;
  /** The option for input that fits no other. By default, one named `other`, `none` or `oos`. */
  catchAll?: string;
}

/** A place on an ordered scale. */
export interface ScoreQuestion {
  type: "score";
  instructions: string;
  /** The scale, lowest first. */
  levels: readonly string[];
}

export type Question = PredicateQuestion | ChoiceQuestion | ScoreQuestion;

/** Questions by name. Answers come back under the same names. */
export type Questions = Record<string, Question>;

/**
 * A yes/no question. Ask it in the affirmative.
 * @example predicate("Is it urgent?")
 */
export function predicate(instructions: string, options?: PredicateQuestion["options"]): PredicateQuestion {
  return { type: "predicate", instructions, ...(options && { options }) };
}

/**
 * A pick of one option. A model picks one even when none fits, so offer an `other`.
 * @example choice("Which team?", { refund: "The customer wants money back", other: null })
 */
export function choice<Key extends string | number>(
  instructions: string,
  options: Record<Key, string | null>,
  { catchAll }: { catchAll?: NoInfer<`${Key}`> } = {},
): ChoiceQuestion<`${Key}`> {
  // An object's numeric keys are strings at run time.
  const named = options as Record<string, string | null>;
  return { type: "choice", instructions, options: named, ...(catchAll !== undefined && { catchAll }) };
}

/**
 * A place on a scale, whose levels go from lowest to highest.
 * @example score("How upset is the writer?", ["calm", "annoyed", "furious"])
 */
export function score(instructions: string, levels: readonly string[]): ScoreQuestion {
  return { type: "score", instructions, levels };
}

const CATCH_ALL_NAMES = ["other", "none", "oos"];

/** The option that wins when nothing else fits, if the question has one. */
export function catchAllOf({ options, catchAll }: ChoiceQuestion): string | undefined {
  if (catchAll !== undefined) return catchAll;
  const names = Object.keys(options).sort();
  return CATCH_ALL_NAMES.flatMap((usual) => names.filter((name) => name.toLowerCase() === usual))[0];
}

/** A question's possible outcomes, as labels spell them: false and true, the option names, or level indexes. */
export type Outcome = boolean | string | number;

/** Every outcome of a question. Distributions everywhere in sayso follow this order. */
export function outcomesOf(question: Question): Outcome[] {
  if (question.type === "predicate") return [false, true];
  return question.type === "choice" ? Object.keys(question.options) : question.levels.map((_, index) => index);
}

/** A text that is the same for two questions exactly when they ask the same, whatever the order of the options. */
export function questionKey(question: Question): string {
  if (question.type === "score") return JSON.stringify(["score", question.instructions, question.levels]);
  const options = Object.entries(question.options ?? {})
    .filter(([, description]) => description !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const catchAll = question.type === "choice" ? catchAllOf(question) : undefined;
  return JSON.stringify([question.type, question.instructions, options, catchAll]);
}
