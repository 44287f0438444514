// What `batch()` and `evaluate()` take in place of the flags that their commands share.
import { checkMembers, checkQuestions } from "../core/check-questions.js";
import { InvalidRequestError } from "../core/errors.js";
import type { JsonQuestions, Questions } from "../core/questions.js";
import { isRecord } from "../core/records.js";
import { Budget } from "../models/wrappers/budget.js";
import type { ModelSpec } from "../resolve/model-choice.js";
import { readQuestions } from "../tables/questions-file.js";
import { type ReadingOptions, TABLE_FORMATS } from "../tables/table.js";

export interface TableCallOptions extends ReadingOptions {
  /** The column or JSON path with the text, or several. By default a learned file's, else `input` or `text`. */
  column?: string | readonly string[];
  /** Only the first rows. */
  limit?: number;
  model?: ModelSpec;
  fallback?: ModelSpec;
  /** Answers of less confidence go on to `fallback`. */
  minConfidence?: number;
  /** Stops before more US dollars than this are spent. */
  maxCost?: number;
  /** For `maxCost`, where it is not known: US dollars for a million input and a million output tokens. */
  price?: readonly [input: number, output: number];
  concurrency?: number;
  truncate?: boolean;
  verbatim?: boolean;
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

/** What an option must be: in words, and as a test. */
export type Rule = [wanted: string, test: (value: unknown) => boolean];

export const number = (wanted: string, test: (value: number) => boolean): Rule => [
  wanted,
  (value) => typeof value === "number" && test(value),
];
export const whole = (least: number, most = Number.MAX_SAFE_INTEGER): Rule =>
  number(
    `a whole number ${most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`}`,
    (value) => Number.isInteger(value) && value >= least && value <= most,
  );
export const oneOf = (names: readonly unknown[]): Rule => [
  `one of ${names.join(", ")}`,
  (value) => names.includes(value),
];

const isText = (value: unknown): boolean => typeof value === "string" && value !== "";
const isAmount = (value: unknown): boolean => typeof value === "number" && Number.isFinite(value) && value >= 0;

export const TEXT: Rule = ["a string that is not empty", isText];
export const SWITCH = oneOf([true, false]);
export const SHARE = number("a number from 0 to 1", (value) => value >= 0 && value <= 1);
export const RATE = number("requests a second, of at least one an hour", (value) => value >= 1 / 3600);
export const CALLBACK: Rule = ["a function", (value) => typeof value === "function"];
export const MODEL: Rule = ["a spec or a model", (value) => isText(value) || isRecord(value)];
export const QUESTIONS: Rule = [
  "questions by name, or the path of their file",
  (value) => isText(value) || isRecord(value),
];

export const TABLE_RULES: Record<keyof TableCallOptions, Rule> = {
  column: ["a name, or a list of names", (value) => [value].flat().length > 0 && [value].flat().every(isText)],
  encoding: TEXT,
  format: oneOf(TABLE_FORMATS),
  sheet: TEXT,
  headerRows: whole(1, 30),
  footerRows: whole(0, 10_000),
  rowsIn: TEXT,
  limit: whole(1),
  model: MODEL,
  fallback: MODEL,
  minConfidence: SHARE,
  maxCost: ["US dollars, as a number of at least 0", isAmount],
  price: [
    "two amounts, such as [0.15, 0.6]",
    (value) => Array.isArray(value) && value.length === 2 && value.every(isAmount),
  ],
  concurrency: whole(1, 10_000),
  truncate: SWITCH,
  verbatim: SWITCH,
  signal: ["an AbortSignal", (value) => value instanceof AbortSignal],
  onProgress: CALLBACK,
};

/** Refuses an option that is unknown, breaks its rule, or is `required` and missing. */
export function checkOptions(options: object, rules: Record<string, Rule>, of: string, required: string[] = []): void {
  checkMembers(options, Object.keys(rules), `the argument of ${of}`);
  for (const [name, [wanted, test]] of Object.entries(rules)) {
    const value: unknown = Reflect.get(options, name);
    if (value === undefined ? !required.includes(name) : test(value)) continue;
    throw new InvalidRequestError(`${name} of ${of} is ${value === undefined ? "missing" : "wrong"}\nGive ${wanted}.`);
  }
}

export async function questionsOf(questions: JsonQuestions | string): Promise<Questions> {
  if (typeof questions === "string") return readQuestions(questions);
  checkQuestions(questions);
  return questions;
}

export function budgetOf({ maxCost, price }: Pick<TableCallOptions, "maxCost" | "price">): Budget | undefined {
  if (price && maxCost === undefined) throw new InvalidRequestError("price is for a budget\nAdd maxCost.");
  const prices = price && { pricePerToken: price[0] / 1e6, pricePerOutputToken: price[1] / 1e6 };
  return maxCost === undefined ? undefined : new Budget({ maxCost, ...prices }, { isCommand: true });
}
