import { ask } from "../../core/ask.js";
import type { CallOptions, DecisionModel } from "../../core/model.js";
import { choice } from "../../core/questions.js";

// The reader's adapter learned stops in this wording and with these cuts: see `stops` in training/reader/sources.py.
const NEXT = choice("What should the agent do now?", {
  unfinished: "go on with requested work",
  waiting: "wait for the user",
  done: "request fulfilled",
});

function asLearned(stop: { request: string; reply: string }): { request: string; reply: string } {
  const request = [...stop.request];
  const ends = [...request.slice(0, 200), " … ", ...request.slice(-200)];
  return { request: (request.length <= 400 ? request : ends).join(""), reply: [...stop.reply].slice(-600).join("") };
}

/** The probability of being unfinished from which the small judge passes a stop on. */
export const SCREEN = 0.05;

/**
 * The reader decides, but must be the surer the more the small judge doubts: its odds are multiplied by the root of the
 * small judge's, where those are under one. So no stop is nudged that the reader would not nudge.
 */
export async function secondOpinion(
  reader: DecisionModel,
  stop: { request: string; reply: string },
  screened: number,
  options?: CallOptions,
): Promise<{ nudge: number; waiting: number }> {
  const { next } = (await ask(reader, { input: asLearned(stop), questions: { next: NEXT } }, options)).answers;
  const { unfinished = 0, waiting = 0 } = next?.type === "choice" ? next.probabilities : {};
  const kept = unfinished * Math.min(1, Math.sqrt(screened / (1 - screened)));
  return { nudge: kept / (kept + 1 - unfinished), waiting };
}
