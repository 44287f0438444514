import { type Answer, choiceAnswer, predicateAnswer, type Refusal, scoreAnswer } from "../core/answers.js";
import type { SingleRequest, Usage } from "../core/model.js";
import type { ChoiceQuestion, ScoreQuestion, SingleQuestions } from "../core/questions.js";
import { isRecord } from "../core/records.js";
import { quote } from "../core/suggest.js";

export interface WireOptions {
  /** Leaves the questions' names out, where the wire can. */
  unnamed?: boolean;
  /** Sends a predicate's `true` and `false` together or not at all. */
  bothSides?: boolean;
  /** Sends JSON input as text. */
  textOnly?: boolean;
}

/** The asking half of a wire format. */
export interface WireClient {
  writeRequest(model: string | undefined, request: SingleRequest, options?: WireOptions): object;
  /** Throws `BadReply` for a reply that cannot be meant. */
  readReply(body: unknown, questions: SingleQuestions, options?: WireOptions): WireReply;
}

export interface WireReply {
  /** The model that the endpoint says answered. */
  model?: string;
  answers: Record<string, Answer | Refusal>;
  usage: Usage;
  /** The endpoint says that it cut the input. */
  truncated: boolean;
  /** What a sayso server has to say beside its answers. */
  warnings?: string[];
}

/** A reply that cannot be an answer to its request. The message says what it holds: "3 answers to 2 questions". */
export class BadReply extends Error {}

/** A member of a reply as a message shows it. */
export function shown(value: unknown): string {
  if (typeof value === "string") return quote(value);
  return typeof value === "object" && value !== null ? "an object or array" : String(value ?? "nothing");
}

// Vendors print two decimals, so each number may be off by half a hundredth.
const ROUNDING = 0.005;
const NOISE = 1e-6;

function refuse(name: string, problem: string): never {
  throw new BadReply(`${problem} for question ${quote(name)}`);
}

function probability(name: string, value: unknown): number {
  if (typeof value !== "number") refuse(name, `${shown(value)} in place of a probability`);
  if (!(value >= 0 && value <= 1 + 1e-9)) refuse(name, `the probability ${value}, outside 0..1,`);
  return Math.min(1, value);
}

/** Outcomes and their probabilities as the reply lists them, in any order. */
export type Shares = readonly (readonly [outcome: unknown, probability: unknown])[];

function distribution(name: string, outcomes: readonly unknown[], shares: Shares): number[] {
  const open = new Map(outcomes.map((outcome, index) => [outcome, index]));
  const values = outcomes.map(() => 0);
  let sum = 0;
  for (const [outcome, share] of shares) {
    const index = open.get(outcome);
    if (index === undefined) {
      refuse(name, `${shown(outcome)}${outcomes.includes(outcome) ? " twice" : ", which was never offered,"}`);
    }
    open.delete(outcome);
    values[index] = probability(name, share);
    sum += values[index];
  }
  if (sum === 0) refuse(name, "no probability on any outcome");
  if (Math.abs(sum - 1) > ROUNDING * outcomes.length + NOISE)
    refuse(name, `probabilities that sum to ${sum.toFixed(3)}`);
  return values;
}

export function checkCount(answers: number, questions: number): void {
  if (answers !== questions) throw new BadReply(`${answers} answer(s) to ${questions} question(s)`);
}

export function checkType(name: string, found: unknown, wanted: string): void {
  if (found !== wanted) refuse(name, `the type ${shown(found)} in place of "${wanted}"`);
}

export const readPredicate = (name: string, value: unknown): Answer => predicateAnswer(probability(name, value));

export function readChoice(name: string, { options }: ChoiceQuestion, pick: unknown, shares: Shares): Answer {
  const names = Object.keys(options);
  const values = distribution(name, names, shares);
  if (typeof pick !== "string" || !Object.hasOwn(options, pick)) {
    refuse(name, `the choice ${shown(pick)}, which was never offered,`);
  }
  if (Math.max(...values) - (values[names.indexOf(pick)] ?? 0) > 2 * ROUNDING + NOISE) {
    refuse(name, `the choice ${shown(pick)}, which is not the most probable option,`);
  }
  return choiceAnswer(names, values, pick);
}

/** The endpoint's own `score` was taken before rounding, so it is kept where it fits the probabilities. */
export function readScore(name: string, { levels }: ScoreQuestion, score: unknown, shares: Shares): Answer {
  const answer = scoreAnswer(levels, distribution(name, [...levels.keys()], shares));
  const top = levels.length - 1;
  if (score === undefined || score === null) return answer;
  if (typeof score !== "number" || score < 0 || score > top + NOISE) {
    refuse(name, `the score ${shown(score)}, outside 0..${top},`);
  }
  const fits = Math.abs(score - answer.score) <= ROUNDING * (1 + (top * levels.length) / 2) + NOISE;
  return fits ? { ...answer, score } : answer;
}

const amount = (value: unknown): number | undefined =>
  typeof value === "number" && value >= 0 && Number.isFinite(value) ? value : undefined;

/** The members beside the answers, which both wires spell alike. None of them has to be there. */
export function wireReply(
  { model, usage, warnings }: Record<string, unknown>,
  answers: WireReply["answers"],
): WireReply {
  const { input_tokens, output_tokens, cost, truncated } = isRecord(usage) ? usage : {};
  return {
    model: typeof model === "string" && model !== "" ? model : undefined,
    answers,
    usage: {
      inputTokens: amount(input_tokens) ?? 0,
      outputTokens: amount(output_tokens) ?? 0,
      ...(amount(cost) !== undefined && { cost: amount(cost) }),
    },
    truncated: truncated === true,
    ...(Array.isArray(warnings) && { warnings: warnings.filter((warning) => typeof warning === "string") }),
  };
}
