import { ask } from "../../core/ask.js";
import type { CallOptions, DecisionModel } from "../../core/model.js";
import { choice } from "../../core/questions.js";

// The stop adapter learned this wording and these cuts: see `stop_case` in training/reader/sources.py.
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
export const SCREEN = 0.03;
/** Each judge alone is wary, so their product would be too much so. Chosen on owners that neither had learned from. */
const BOLDNESS = 4;

/** The two judges' odds, multiplied. The small judge's count only against a nudge, so that its certainty cannot outvote the reader. */
export async function secondOpinion(
  reader: DecisionModel,
  stop: { request: string; reply: string },
  screened: number,
  options?: CallOptions,
): Promise<{ nudge: number; waiting: number }> {
  const request = { input: asLearned(stop), questions: { next: NEXT } };
  const { next } = (await ask(reader, request, { ...options, verbatim: true })).answers;
  const { unfinished = 0, waiting = 0 } = next?.type === "choice" ? next.probabilities : {};
  const kept = BOLDNESS * unfinished * Math.min(1, screened / (1 - screened));
  return { nudge: kept / (kept + 1 - unfinished), waiting };
}
