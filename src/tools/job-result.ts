import { ask } from "../core/ask.js";
import { DecisionModelError, messageOf } from "../core/errors.js";
import type { DecisionModel, Source } from "../core/model.js";
import type { Reply, Submission } from "./submission.js";

/** What became of a job, as the agent reads it. */
export type JobResult = ({ status: "completed" } | { status: "failed"; reason: string; uncertain: boolean }) & {
  reply?: Reply;
  /** In the order of the questions. */
  sources?: Source[];
  warnings?: string[];
  /** The id of the decision in the journal. */
  decision_id?: string;
};

export function failure(error: unknown): JobResult {
  const uncertain = error instanceof DecisionModelError && error.uncertain;
  return { status: "failed", reason: messageOf(error), uncertain };
}

/** Asks once. A refused question fails the job, and the reply stays with it for the other answers. */
export async function answer(model: DecisionModel, submission: Submission, signal: AbortSignal): Promise<JobResult> {
  const result = await ask(model, submission.request, { signal, origin: "tools", unnamed: true });
  const { id, answers, sources, warnings } = result;
  const kept = {
    reply: submission.reply(result),
    sources: Object.values(sources),
    ...(warnings.length > 0 && { warnings }),
    decision_id: id,
  };
  const refused = Object.values(answers).flatMap(({ type }, index) =>
    type === "refusal" ? `questions[${index}]` : [],
  );
  if (refused.length === 0) return { status: "completed", ...kept };
  const reason = `the model refused to answer ${refused.join(", ")}\nAny other answers are in the reply. Reword the question.`;
  return { status: "failed", reason, uncertain: false, ...kept };
}
