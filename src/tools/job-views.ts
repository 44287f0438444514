import { isRecord } from "../core/records.js";
import { oneLine } from "../text/wording.js";
import type { Job } from "./job-board.js";

const time = (ms: number | undefined): string | undefined => (ms === undefined ? ms : new Date(ms).toISOString());

/** What the tools answer about one job. One that waits for its turn is running too. */
export function statusOf({ id, result }: Job): Record<string, unknown> {
  return { job_id: id, status: "running", ...result };
}

/** Everything that is known of a job. */
export function recordOf({ id, submission, submittedAt, finishedAt, result }: Job): object {
  return {
    job_id: id,
    status: "running",
    submitted_at: time(submittedAt),
    finished_at: time(finishedAt),
    input: submission.request.input,
    questions: submission.questions,
    ...result,
  };
}

/** An answer's choice, score or probability. */
function gistOf(answer: unknown): unknown {
  const gist = isRecord(answer) ? (answer.choice ?? answer.score ?? answer.probability) : undefined;
  return typeof gist === "number" ? Number(gist.toFixed(2)) : (gist ?? null);
}

interface JobSummary {
  job_id: string;
  status: string;
  submitted_at?: string;
  /** How the input and the first question begin. */
  input: string;
  question: string;
  /** One for each question; null for a refusal. */
  answers?: unknown[];
  reason?: string;
}

/** A job in few words, since some hosts cut a long result. */
export function summaryOf({ id, submission: { request }, submittedAt, result }: Job): JobSummary {
  return {
    job_id: id,
    status: result?.status ?? "running",
    submitted_at: time(submittedAt),
    input: oneLine(request.input, 60),
    question: oneLine(Object.values(request.questions)[0]?.instructions ?? "", 60),
    ...(result?.reply && { answers: result.reply.answers.map(gistOf) }),
    ...(result?.status === "failed" && { reason: result.reason.split("\n")[0] }),
  };
}

function lineOf({ job_id, status, input, question, answers, reason }: JobSummary): string {
  const results = [answers && JSON.stringify(answers), reason].filter(Boolean).join(", ");
  return `- ${job_id} ${status}: ${JSON.stringify(question)} about ${JSON.stringify(input)}${results && ` → ${results}`}`;
}

export function listText(jobs: readonly Job[]): string {
  if (jobs.length === 0) return "No decision jobs in this session yet. decisions_submit starts one.";
  return ["This session's decision jobs, oldest first:", ...jobs.map(summaryOf).map(lineOf)].join("\n");
}
