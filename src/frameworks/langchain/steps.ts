// How far a run is from its recursion limit. LangGraph limits each run, but numbers a thread's steps on from run to run.
import { ensureConfig } from "@langchain/core/runnables";
import type { Runtime } from "./middleware.js";

/** Room for the hooks of other middleware that cannot be counted from here: at a run's start, and after the nudge's. */
const UNSEEN_STEPS = { before: 4, after: 2 };

const stepNow = (): number => Number(ensureConfig().metadata?.langgraph_step);

/** It is made at a run's first call of the model. */
class RunSteps {
  /** The number of the step before the run's first. */
  readonly #start = Math.max(0, stepNow() - 1 - UNSEEN_STEPS.before);
  #latestCall = stepNow();
  /** The most steps from one call of the model to the next: at least the model's and the tools'. */
  #round = 2;
  /** The steps from the last call of the model to the nudge's hook. */
  #ending = 1;
  nudged = false;

  modelIsCalled(): void {
    this.#round = Math.max(this.#round, stepNow() - this.#latestCall);
    this.#latestCall = stepNow();
  }

  agentHasStopped(): void {
    this.#ending = stepNow() - this.#latestCall;
    // The hooks after the model run in every round.
    this.#round = Math.max(this.#round, this.#ending + 1);
  }

  /** Whether a call of the model, so many steps from now, can be followed by tools and a reply. */
  hasRoomForTools(stepsAhead = 0): boolean {
    const last = stepNow() + stepsAhead + this.#round + this.#ending + UNSEEN_STEPS.after;
    return last - this.#start < (ensureConfig().recursionLimit ?? 0);
  }
}

/** Finds each run's steps. A run has one `writer`, which it shares with its subgraphs. */
export function stepsByRun(): (runtime: Runtime) => RunSteps {
  const runs = new WeakMap<object, Map<string, RunSteps>>();
  return (runtime) => {
    const run = runtime.writer ?? runtime;
    const graphs = runs.get(run) ?? new Map<string, RunSteps>();
    const graph = String(ensureConfig().metadata?.langgraph_checkpoint_ns).replace(/[^|]*$/, "");
    const steps = graphs.get(graph) ?? new RunSteps();
    runs.set(run, graphs.set(graph, steps));
    return steps;
  };
}
