import { isStdout } from "../batch/destination.js";
import type { BatchSummary, BatchOptions as RunOptions } from "../batch/run.js";
import { InvalidRequestError } from "../core/errors.js";
import type { JsonQuestions } from "../core/questions.js";
import { batch as run, withDefaults } from "./batch.js";
import { inOptions, throwInOptions } from "./option-wording.js";
import {
  budgetOf,
  CALLBACK,
  checkOptions,
  oneOf,
  QUESTIONS,
  questionsOf,
  RATE,
  type Rule,
  SWITCH,
  TABLE_RULES,
  type TableCallOptions,
  TEXT,
} from "./table-options.js";

/** The flags of `sayso batch`, in camel case. */
export interface BatchOptions
  extends TableCallOptions,
    Pick<RunOptions, "file" | "outFormat" | "bom" | "overwrite" | "allowEmpty" | "onNote"> {
  /** By name, or the path of their file. By default those of a learned `model`. */
  questions?: JsonQuestions | string;
  /** A `.csv`, `.tsv` or `.jsonl` file. */
  out: string;
  /** The most hosted requests a second. */
  rate?: number;
  /** The URL of a Redis whose workers answer the rows. */
  redis?: string;
}

const RULES: Record<keyof BatchOptions, Rule> = {
  file: TEXT,
  questions: QUESTIONS,
  // Writing the rows there would end the program's stdout.
  out: ["the path of a file", (value) => typeof value === "string" && value !== "" && !isStdout(value)],
  ...TABLE_RULES,
  outFormat: oneOf(["csv", "tsv", "jsonl"]),
  bom: SWITCH,
  overwrite: SWITCH,
  allowEmpty: SWITCH,
  rate: RATE,
  redis: TEXT,
  onNote: CALLBACK,
};

async function checkedBatch(options: BatchOptions, reword: (message: string) => string): Promise<BatchSummary> {
  checkOptions(options, RULES, "batch()", ["file", "out"]);
  const { questions, redis, model, fallback, minConfidence, maxCost } = options;
  if (redis && (typeof model === "object" || (fallback ?? minConfidence ?? maxCost) !== undefined)) {
    throw new InvalidRequestError(
      "with redis, the workers have the model\nGive model as a name, and give fallback, minConfidence and maxCost to `sayso worker`.",
    );
  }
  const questionsFile = typeof questions === "string" ? questions : undefined;
  const onNote = (note: string): void => options.onNote?.(reword(note));
  const given = questions === undefined ? undefined : await questionsOf(questions);
  return run(await withDefaults({ ...options, onNote, questions: given, questionsFile, budget: budgetOf(options) }));
}

/**
 * Answers every row of a table, as `sayso batch` does. A call that was cut off goes on from where it stopped.
 * @example const { failed } = await batch({ file: "tickets.csv", column: "body", questions, out: "answered.csv" });
 */
export async function batch(options: BatchOptions): Promise<BatchSummary> {
  const reword = (message: string): string => inOptions(message, RULES);
  const summary = await checkedBatch(options, reword).catch((error) => throwInOptions(error, RULES));
  const errors = summary.errors.map((error) => ({ ...error, message: reword(error.message) }));
  return { ...summary, errors, warnings: summary.warnings.map(reword) };
}
