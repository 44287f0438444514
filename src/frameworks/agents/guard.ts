import { decide } from "../../api/decide.js";
import { plainInput } from "../../core/check-input.js";
import { checkedModel } from "../../core/check-model.js";
import { checkMembers, checkQuestion } from "../../core/check-questions.js";
import { DecisionModelError, InvalidRequestError, messageOf, RefusalError } from "../../core/errors.js";
import type { Source } from "../../core/model.js";
import { type Input, type PredicateQuestion, predicate } from "../../core/questions.js";
import { quote, suggest } from "../../core/suggest.js";
import type { ModelSpec } from "../../resolve/model-choice.js";
import { percent } from "../../text/wording.js";
import { checkFunctions, checkNames, report } from "./options.js";

/** A tool call that has not run yet. */
export interface GuardedCall<Message = unknown> {
  tool: string;
  arguments: unknown;
  messages: readonly Message[];
}

export interface GuardOptions<Message = unknown> {
  /** A question to which yes blocks the call. */
  block: string | PredicateQuestion;
  /** A spec or a `DecisionModel`. By default, the default model. */
  model?: ModelSpec;
  /** Below this confidence the guard is unsure. 0.5 by default, so a call runs up to a probability of 0.25. */
  minConfidence?: number;
  /** True hands a person the calls that got no sure answer, and `"all"` those with a sure yes too. Otherwise they are blocked. */
  approval?: boolean | "all";
  /** The only tools to guard. By default, all. */
  tools?: readonly string[] | undefined;
  /** Tools that run unasked. */
  except?: readonly string[];
  /** What the model reads. By default the tool's name and its arguments, and none of the conversation. */
  state?: (call: GuardedCall<Message>) => Input | Promise<Input>;
  /** Gets each verdict. Without it, a failure of the model is a warning of the process. */
  onVerdict?: (verdict: GuardVerdict) => unknown;
}

/** What a guard made of one call, as plain JSON. */
export interface GuardVerdict extends Partial<Source> {
  tool: string;
  action: "allow" | "block" | "ask";
  /** The model's sure answer, or why there was none. */
  reason: "no" | "yes" | "unsure" | "refused" | "error";
  /** The question and its outcome, for the agent or for the person who is asked. */
  message: string;
  /** Of yes. Absent without an answer. */
  probability?: number;
  /** The decision's id, for `label()`. */
  id?: string;
  warnings: string[];
  /** What went wrong. It is for the programmer, never for the agent. */
  error?: string;
}

export interface Guard<Message> {
  covers(tool: string): boolean;
  /** Rejects only when the signal aborts, or `onVerdict` throws. */
  judge(call: GuardedCall<Message>, signal?: AbortSignal): Promise<GuardVerdict>;
}

type Finding = Omit<GuardVerdict, "tool" | "action" | "message">;

const MEMBERS = ["block", "model", "minConfidence", "approval", "tools", "except", "state", "onVerdict"];

function checkOptions<Message>(options: GuardOptions<Message>): void {
  checkMembers(options, MEMBERS, "the guard");
  const { model, minConfidence = 0, approval = false, tools, except, state, onVerdict } = options;
  if (model !== undefined && typeof model !== "string") checkedModel(model, "the guard's model");
  if (typeof minConfidence !== "number" || !(minConfidence >= 0 && minConfidence <= 1)) {
    throw new InvalidRequestError(`the guard's minConfidence is ${minConfidence}\nGive a number from 0 to 1.`);
  }
  if (typeof approval !== "boolean" && approval !== "all") {
    throw new InvalidRequestError(`the guard's approval is ${approval}\nGive true, false or "all".`);
  }
  checkNames(tools, "the guard's tools");
  checkNames(except, "the guard's except");
  if (tools?.length === 0) throw new InvalidRequestError("the guard's tools is empty\nLeave it out to guard them all.");
  checkFunctions({ state, onVerdict });
}

function questionIn(block: GuardOptions["block"]): PredicateQuestion {
  const question = typeof block === "string" ? predicate(block) : block;
  if (question?.type !== "predicate") {
    throw new InvalidRequestError(
      `the guard's block is no yes/no question\nGive one: "Could this call destroy data?".`,
    );
  }
  checkQuestion(question, "the guard's block");
  return question;
}

/** A model is not sent what looks like an attachment, but a guard must read all of a call. */
function wholeCall({ tool, arguments: args }: GuardedCall): Input {
  const input = { tool, arguments: args };
  return plainInput(input).warnings.length === 0 ? input : JSON.stringify(input);
}

/** The usual advice for a long input is to cut it, which a guard never does. */
function failureText(error: unknown): string {
  const isTooLong = error instanceof DecisionModelError && error.truncatable;
  return isTooLong ? `${error.message.split("\n")[0]}\nGive the guard a model that reads more.` : messageOf(error);
}

function outcomeOf({ reason, probability = 0 }: Finding): string {
  if (reason === "refused" || reason === "error") return "got no answer";
  return `${reason === "unsure" ? "got no sure answer" : `was answered ${reason}`} (${percent(probability)} yes)`;
}

/** What is wrong with a name in a guard's `tools` that is not among those `offered`. */
export const unknownToolText = (name: string, offered: readonly string[]): string =>
  `the guard names the tool ${quote(name)}, which the agent is not offered\n${suggest(name, offered)} ` +
  "If it is only offered at times, name the other tools in `except` instead.";

/** What the agent is told of a call that did not run. */
export const blockedText = ({ message }: GuardVerdict): string => `The call was blocked, and did not run. ${message}`;

/** One question before each tool call. Nothing but a sure no lets the call run. */
export function guard<Message>(options: GuardOptions<Message>): Guard<Message> {
  checkOptions(options);
  const { model, minConfidence = 0.5, approval = false, tools, except, state = wholeCall, onVerdict } = options;
  const questions = { block: questionIn(options.block) };

  async function findingOn(call: GuardedCall<Message>, signal: AbortSignal | undefined): Promise<Finding> {
    try {
      const asked = { input: await state(call), questions, model, signal, verbatim: true, origin: "guard" };
      const { id, answers, sources, warnings } = await decide(asked);
      const { probability, confidence } = answers.block;
      const isSure = confidence >= minConfidence;
      const reason = !isSure ? "unsure" : probability < 0.5 ? "no" : "yes";
      return { reason, probability, ...sources.block, id, warnings };
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof RefusalError)) return { reason: "error", warnings: [], error: failureText(error) };
      return { reason: "refused", id: error.result.id, warnings: error.result.warnings };
    }
  }

  function actionFor({ reason }: Finding): GuardVerdict["action"] {
    if (reason === "no") return "allow";
    return approval === "all" || (approval && reason !== "yes") ? "ask" : "block";
  }

  return {
    covers: (tool) => (tools?.includes(tool) ?? true) && !except?.includes(tool),
    async judge(call, signal) {
      const finding = await findingOn(call, signal);
      const message = `The check "${questions.block.instructions}" ${outcomeOf(finding)}.`;
      const verdict = { tool: call.tool, action: actionFor(finding), message, ...finding };
      await report("guard", verdict, onVerdict);
      return verdict;
    },
  };
}
