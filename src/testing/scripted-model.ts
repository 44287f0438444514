import { type Answer, answerFrom, predicateAnswer, type Refusal } from "../core/answers.js";
import { checkingRequests } from "../core/ask.js";
import { checkAnswer } from "../core/check-answer.js";
import { SaysoError } from "../core/errors.js";
import type { CallOptions, DecisionModel, DecisionRequest } from "../core/model.js";
import { outcomesOf, type Question } from "../core/questions.js";
import { isRecord, mapValues, own, recordOf } from "../core/records.js";
import { modelResult } from "../core/results.js";
import { quote } from "../core/suggest.js";

/**
 * For a predicate, the probability of yes, or true or false. For a choice, an option's name, or probabilities by name.
 * For a score, a level's index, or one probability a level. For tags, the names that apply, or probabilities by name.
 * For any, a whole answer or `{type: "refusal"}`.
 */
export type ScriptedAnswer =
  number | boolean | string | readonly number[] | readonly string[] | Record<string, number> | Answer | Refusal;

/** Answers by question name, where `"*"` stands for any other question; or an error to throw. */
export type ScriptedReply = Record<string, ScriptedAnswer> | Error;

/** One reply to every call; a list with one reply a call, whose last repeats; or a function of the request. */
export type Script =
  | ScriptedReply
  | readonly ScriptedReply[]
  | ((request: DecisionRequest, options: CallOptions) => ScriptedReply | Promise<ScriptedReply>);

export interface ScriptedModelOptions {
  /** By default `scripted`. */
  id?: string;
  /** Turn off to keep no calls, for a long run. */
  record?: boolean;
}

export interface ScriptedModel extends DecisionModel {
  /** Every request so far. */
  readonly calls: DecisionRequest[];
}

/** An edge shows LangGraph's END under one of these names, so a script may say END where just one is offered. */
function optionFor(scripted: string, outcomes: readonly unknown[]): string {
  const [end, another] = ["finish", "end", "stop"].filter((name) => outcomes.includes(name));
  return scripted === "__end__" && end && !another && !outcomes.includes(scripted) ? end : scripted;
}

/** A tag that is left out does not apply. One probability, or true or false, is every tag's. */
function tagWeights(names: readonly string[], scripted: ScriptedAnswer): Record<string, unknown> {
  if (typeof scripted === "number" || typeof scripted === "boolean") return recordOf(names, () => Number(scripted));
  const given = isRecord(scripted) ? scripted : recordOf([scripted].flat().map(String), () => 1);
  const isUnscripted = isRecord(scripted) && Object.keys(scripted).length === 0;
  return { ...recordOf(names, () => (isUnscripted ? 0.5 : 0)), ...given };
}

function expand(question: Question, scripted: ScriptedAnswer): unknown {
  if (isRecord(scripted) && typeof scripted.type === "string") return scripted;
  if (question.type === "predicate" && typeof scripted === "number") return predicateAnswer(scripted);
  if (question.type === "tags")
    return { type: "tags", probabilities: tagWeights(Object.keys(question.options), scripted) };
  const outcomes = outcomesOf(question);
  const named = typeof scripted === "object" ? Object.entries(scripted) : [[String(scripted), 1] as const];
  const weights = new Map(named.map(([name, weight]) => [optionFor(name, outcomes), weight]));
  const given = outcomes.map((outcome) => weights.get(String(outcome)));
  const left = Number(given.reduce((rest: number, weight) => rest - (weight ?? 0), 1).toFixed(12));
  const share = Math.max(0, left) / given.filter((weight) => weight === undefined).length;
  const distribution = given.map((weight) => weight ?? share);
  for (const outcome of outcomes) weights.delete(String(outcome));
  const [stray] = weights.keys();
  if (stray === undefined) return answerFrom(question, distribution);
  throw new SaysoError(
    `the script answers ${quote(question.instructions)} with ${quote(stray)}\nUse one of: ${outcomes.join(", ")}.`,
  );
}

const isList = (script: Script): script is readonly ScriptedReply[] => Array.isArray(script);

/**
 * A model that answers as its script says. With no script, all outcomes are equally likely.
 * @example scriptedModel({ urgent: 0.9, team: "refund", mood: [0.1, 0.7, 0.2] })
 */
export function scriptedModel(
  script: Script = { "*": {} },
  { id = "scripted", record = true }: ScriptedModelOptions = {},
): ScriptedModel {
  const calls: DecisionRequest[] = [];
  let count = 0;
  return checkingRequests<ScriptedModel>({
    id,
    info: { local: true },
    calls,
    async decide(request, options = {}) {
      options.signal?.throwIfAborted();
      if (record) calls.push(request);
      const step = isList(script) ? script[Math.min(count++, script.length - 1)] : script;
      const reply = (typeof step === "function" ? await step(request, options) : step) ?? {};
      if (reply instanceof Error) throw reply;
      const answers = mapValues(request.questions, (question, name) => {
        const scripted = own(reply, name) ?? own(reply, "*");
        if (scripted !== undefined) return checkAnswer(id, name, question, expand(question, scripted));
        throw new SaysoError(`the script has no answer to ${quote(name)}\nAdd one under that name, or under "*".`);
      });
      return modelResult(id, { answers });
    },
  });
}
