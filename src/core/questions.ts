import { recordOf } from "./records.js";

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
  /** Typical texts, for any of the options. */
  examples?: Examples;
}

export type Examples<Name extends string = string> = { readonly [Option in Name]?: readonly string[] | undefined };

/** What a choice may have beside its options. */
export interface ChoiceExtras<Name extends string> {
  catchAll?: Name | undefined;
  examples?: Examples<Name> | undefined;
}

/** The options' names, alone or each with its description. */
export type GivenOptions<Key extends string | number> = readonly Key[] | Record<Key, string | null>;

/** A place on an ordered scale. */
export interface ScoreQuestion<Level extends string = string> {
  type: "score";
  instructions: string;
  /** The scale, lowest first. */
  levels: readonly Level[];
}

/** Any number of labels for one input, or none. */
export interface TagsQuestion<Name extends string = string> {
  type: "tags";
  instructions: string;
  /** Each tag's name and its description; null when the name says enough. */
  options: Record<Name, string | null>;
}

/** A question with exactly one right outcome. The wires know no other. */
export type SingleQuestion = PredicateQuestion | ChoiceQuestion | ScoreQuestion;
export type SingleQuestions = Record<string, SingleQuestion>;

export type Question = SingleQuestion | TagsQuestion;

/** Questions by name. Answers come back under the same names. */
export type Questions = Record<string, Question>;

/** Questions as TypeScript sees those of an imported JSON file, where a `type` is any string. */
export type JsonQuestions = Record<string, { type: string; instructions: string }>;

/** A question whose `type` is written out has to be right. The others are checked when they are asked. */
export type WellFormed<Q extends JsonQuestions> = {
  [Name in keyof Q]: string extends Q[Name]["type"] ? unknown : Question;
};

/**
 * A yes/no question. Ask it in the affirmative.
 * @example predicate("Is it urgent?")
 */
export function predicate(instructions: string, options?: PredicateQuestion["options"]): PredicateQuestion {
  return { type: "predicate", instructions, ...(options && { options }) };
}

const isListOfNames = (options: unknown): options is (string | number)[] =>
  Array.isArray(options) && options.every((name) => typeof name === "string" || typeof name === "number");

// An object's numeric keys are strings at run time.
const namedOptions = <Key extends string | number>(options: GivenOptions<Key>): Record<string, string | null> =>
  isListOfNames(options) ? recordOf(options.map(String), () => null) : (options as Record<string, string | null>);

/**
 * A pick of one option. A model picks one even when none fits, so offer an `other`.
 * @example choice("Which team?", { refund: "The customer wants money back", other: null })
 * @example choice("Which team?", ["refund", "technical"], { examples: { technical: ["The app will not open"] } })
 */
export function choice<Key extends string | number>(
  instructions: string,
  options: GivenOptions<Key>,
  { catchAll, examples }: NoInfer<ChoiceExtras<`${Key}`>> = {},
): ChoiceQuestion<`${Key}`> {
  return {
    type: "choice",
    instructions,
    options: namedOptions(options),
    ...(catchAll !== undefined && { catchAll }),
    ...(examples !== undefined && { examples }),
  };
}

/**
 * A place on a scale, whose levels go from lowest to highest.
 * @example score("How upset is the writer?", ["calm", "annoyed", "furious"])
 */
export function score<Level extends string>(instructions: string, levels: readonly Level[]): ScoreQuestion<Level> {
  return { type: "score", instructions, levels };
}

/**
 * Any number of labels for one input. Each tag is judged by itself, so none needs to apply.
 * @example tags("What is the feedback about?", { price: "What it costs", speed: null, support: null })
 */
export function tags<Key extends string | number>(
  instructions: string,
  options: GivenOptions<Key>,
): TagsQuestion<`${Key}`> {
  return { type: "tags", instructions, options: namedOptions(options) };
}

/** What a label says for no tags, since an empty cell is no label. */
export const NO_TAGS = "none";
/** What a label may have between its tags. */
export const TAG_SEPARATOR = /[,;|]/;

const CATCH_ALL_NAMES = ["other", "none", "oos"];

/** The option that wins when nothing else fits, if the question has one. */
export function catchAllOf({ options, catchAll }: ChoiceQuestion): string | undefined {
  if (catchAll !== undefined) return catchAll;
  const names = Object.keys(options).sort();
  return CATCH_ALL_NAMES.flatMap((usual) => names.filter((name) => name.toLowerCase() === usual))[0];
}

/** A choice of one option needs no model. */
export const isForegone = (question: Question): boolean =>
  question.type === "choice" && Object.keys(question.options).length === 1;

/** One thing that an answer gives a probability to: false or true, an option's or a tag's name, or a level's index. */
export type SingleOutcome = boolean | string | number;

/** What an answer or a label says. For tags it is a list of names, so compare with `sameOutcome`. */
export type Outcome = SingleOutcome | readonly string[];

/** Every outcome of a question, or every tag. Probabilities everywhere in sayso follow this order. */
export function outcomesOf(question: Question): SingleOutcome[] {
  if (question.type === "predicate") return [false, true];
  return question.type === "score" ? question.levels.map((_, index) => index) : Object.keys(question.options);
}

/** Those of `outcomesOf` that an outcome says: itself, or its tags. */
export const outcomesIn = (outcome: Outcome): readonly SingleOutcome[] =>
  typeof outcome === "object" ? outcome : [outcome];

/** Tags are the same when the whole set is, in whatever order. */
export function sameOutcome(a: Outcome | null | undefined, b: Outcome | null | undefined): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return a === b;
  return a.length === b.length && a.every((tag) => b.includes(tag));
}

/**
 * A text that is the same for two questions exactly when they ask the same, whatever the order of the options. Examples
 * have no part in it: they change a model's answers, but not the right one, so labels outlast them.
 */
export function questionKey(question: Question): string {
  if (question.type === "score") return JSON.stringify(["score", question.instructions, question.levels]);
  const options = Object.entries(question.options ?? {})
    .filter(([, description]) => description !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const catchAll = question.type === "choice" ? catchAllOf(question) : undefined;
  return JSON.stringify([question.type, question.instructions, options, catchAll]);
}
