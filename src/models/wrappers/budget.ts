import { untilAborted } from "../../core/abort.js";
import { DecisionModelError, SaysoError, SettingsError } from "../../core/errors.js";
import type { CallOptions, DecisionModel, DecisionRequest, ModelInfo, ModelResult, Usage } from "../../core/model.js";
import { outcomesOf } from "../../core/questions.js";
import { singleQuestions } from "../../core/tags.js";
import { wrap } from "../../core/wrap.js";
import { dollars } from "../../text/wording.js";
import { LABEL_TOKENS, STATED_OUTCOMES, STATED_TOKENS } from "../chat/prompts.js";
import { DROPS_CALLS } from "./dropped-calls.js";

export type Prices = Pick<ModelInfo, "pricePerToken" | "pricePerOutputToken">;

/** The prices are for a model that does not know its own. */
export interface BudgetOptions extends Prices {
  /** The most US dollars to spend, over all calls. */
  maxCost: number;
}

/** Not a model's failure, so that no retry or fallback within the budget goes round it. */
class OverBudget extends SaysoError {
  constructor(
    message: string,
    readonly budget: Budget,
  ) {
    super(message);
  }
}

/** What is allowed in each request for the prompt round the text. */
const REQUEST = { outcomes: 10, inputTokens: 500 };

/** Where calls may be dropped, one that has been out this long is not waited for. It may have been billed, so its hold stays. */
const DROPPED_AFTER_MS = 10_000;

const bytesOf = (value: unknown): number => new TextEncoder().encode(JSON.stringify(value)).length;

/**
 * The most that a call should use. No token is shorter than a byte, and a chat model reads the text for each question or tag:
 * for a choice or a score in two orders, and for a long one in groups.
 */
function mostUsage(request: DecisionRequest): Usage {
  const questions = singleQuestions(request.questions);
  const textTokens = bytesOf(request.input) + REQUEST.inputTokens;
  const outcomes = Object.values(questions).flatMap(outcomesOf).length;
  // Any two forms in a row have more outcomes than one may.
  const most = { inputTokens: 0, outputTokens: Math.ceil((2 * outcomes) / STATED_OUTCOMES) * STATED_TOKENS };
  for (const question of Object.values(questions)) {
    const orders = question.type === "predicate" ? 1 : 2;
    const requests = orders * Math.ceil(outcomesOf(question).length / REQUEST.outcomes);
    most.inputTokens += requests * textTokens + orders * bytesOf(question);
    most.outputTokens += requests * LABEL_TOKENS;
  }
  return most;
}

export const costOf = (usage: Usage, { pricePerToken = 0, pricePerOutputToken = 0 }: Prices): number =>
  usage.cost ?? usage.inputTokens * pricePerToken + usage.outputTokens * pricePerOutputToken;

/** Money that any number of models and calls share. Each call holds the most that it may cost until its cost is known. */
export class Budget {
  readonly #options: BudgetOptions;
  readonly #isCommand: boolean;
  readonly #out = new Set<Promise<unknown>>();
  readonly #waiting: (() => void)[] = [];
  #spent = 0;
  #held = 0;
  #lastHeldAt = 0;
  /** Above 1 once a call has cost more than it held. */
  #margin = 1;
  #refusal?: OverBudget;

  /** A command's budget speaks of flags, and starts no call once it has refused one. */
  constructor(options: BudgetOptions, { isCommand = false } = {}) {
    this.#options = options;
    this.#isCommand = isCommand;
  }

  /** Those that the user gave, for a model that does not know its own. */
  get prices(): Prices {
    return this.#options;
  }

  /** Counts what was used before this budget was made. */
  count(usage: Usage): void {
    this.#spent += costOf(usage, this.#options);
  }

  /** Throws if neither the model nor the user has said what it costs. */
  pricesOf({ id, info }: DecisionModel): Prices {
    if (info?.pricePerToken !== undefined) return info;
    if (this.#options.pricePerToken !== undefined) return this.#options;
    const fix = this.#isCommand
      ? "Add --price IN,OUT: the US dollars for a million input and a million output tokens."
      : "Give withBudget() its pricePerToken and pricePerOutputToken, in US dollars.";
    throw new SettingsError(`the price of ${id} is not known, so it cannot be held to a budget\n${fix}`);
  }

  async ask(model: DecisionModel, request: DecisionRequest, options: CallOptions = {}): Promise<ModelResult> {
    const prices = this.pricesOf(model);
    const estimate = costOf(mostUsage(request), prices);
    if (estimate === 0) return model.decide(request, options);
    const { maxCost } = this.#options;
    for (;;) {
      options.signal?.throwIfAborted();
      const most = estimate * this.#margin;
      if (this.#refusal || this.#spent + most > maxCost) return untilAborted(this.#refuse(most), options.signal);
      if (this.#spent + this.#held + most <= maxCost) break;
      if (!(await untilAborted(this.#released(), options.signal))) return this.#refuse(most);
    }
    const most = estimate * this.#margin;
    let cost = most;
    this.#held += most;
    this.#lastHeldAt = Date.now();
    const call = (async () => model.decide(request, options))();
    this.#out.add(call);
    try {
      const result = await call;
      const { usage } = result;
      // An endpoint that counts no tokens may still charge for them.
      const isCounted = usage && (usage.cost !== undefined || usage.inputTokens > 0);
      if (isCounted) cost = costOf(usage, prices);
      return { ...result, usage: { ...(usage ?? { inputTokens: 0, outputTokens: 0 }), cost } };
    } catch (error) {
      const mayBeBilled = error instanceof DecisionModelError && (error.uncertain || error.kind === "refused");
      if (error instanceof SaysoError && !mayBeBilled && !options.signal?.aborted) cost = 0;
      throw error;
    } finally {
      this.#out.delete(call);
      // Rounding must not leave a trace of a hold, for which a call would wait for ever.
      this.#held = this.#out.size === 0 ? 0 : this.#held - most;
      this.#spent += cost;
      this.#margin = Math.max(this.#margin, cost / estimate);
      for (const wake of this.#waiting.splice(0)) wake();
    }
  }

  /** Waits for a call to give up its hold. False if none can be expected to. */
  async #released(): Promise<boolean> {
    const patience = this.#lastHeldAt + DROPPED_AFTER_MS - Date.now();
    if (DROPS_CALLS && patience <= 0) return false;
    await new Promise<void>((wake) => {
      this.#waiting.push(wake);
      if (DROPS_CALLS) setTimeout(wake, patience);
    });
    return true;
  }

  async #refuse(most: number): Promise<never> {
    const { maxCost } = this.#options;
    const fix = this.#isCommand ? "Raise --max-cost to go on." : "Raise maxCost to go on.";
    const message = `the budget of ${dollars(maxCost)} is met, since the next call may cost up to ${dollars(most)}\n${fix}`;
    const refusal = this.#refusal ?? new OverBudget(message, this);
    if (this.#isCommand) {
      this.#refusal = refusal;
      // The refusal ends the run, and these have been paid for.
      await Promise.allSettled(this.#out);
    }
    throw refusal;
  }
}

/** The model, with each of its calls paid from the budget. One with no price is refused now, before any call. */
export function charged(model: DecisionModel, budget: Budget): DecisionModel {
  budget.pricesOf(model);
  return wrap(model, (request, options) => budget.ask(model, request, options));
}

/** Budgets travel with a call through the wrappers, so that each part and each attempt is charged at its own price. */
interface BudgetedCall extends CallOptions {
  budgets?: Budget[];
}

/** A wrapper's part, which pays from the budgets that come with a call. */
export const metered = (model: DecisionModel): DecisionModel =>
  wrap(model, async (request, { budgets = [], ...options }: BudgetedCall = {}) =>
    budgets.reduce(charged, model).decide(request, options),
  );

/** Holds the `metered` parts of a model to one budget. To its caller, a budget that is met is a spent quota. */
export function withBudget(model: DecisionModel, options: BudgetOptions): DecisionModel {
  const budget = new Budget(options);
  return wrap(model, async (request, call: BudgetedCall = {}) => {
    const budgeted: BudgetedCall = { ...call, budgets: [...(call.budgets ?? []), budget] };
    try {
      return await model.decide(request, budgeted);
    } catch (error) {
      if (!(error instanceof OverBudget && error.budget === budget)) throw error;
      throw new DecisionModelError(error.message, { kind: "quota" });
    }
  });
}
