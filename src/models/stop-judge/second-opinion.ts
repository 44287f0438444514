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
 * The two judges' odds, multiplied. The reader's are doubled, since it would give one in three if it knew nothing. The
 * small judge's count only against a nudge, so that no stop is nudged on its word alone.
 */
export async function secondOpinion(
  reader: DecisionModel,
  stop: { request: string; reply: string },
  screened: number,
  options?: CallOptions,
): Promise<{ nudge: number; waiting: number }> {
  const request = { input: asLearned(stop), questions: { next: NEXT } };
  const { next } = (await ask(reader, request, { ...options, verbatim: true })).answers;
  const { unfinished = 0, waiting = 0 } = next?.type === "choice" ? next.probabilities : {};
  const kept = 2 * unfinished * Math.min(1, screened / (1 - screened));
  return { nudge: kept / (kept + 1 - unfinished), waiting };
}
