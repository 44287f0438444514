import { InvalidRequestError, messageOf } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import { quote, suggest } from "../core/suggest.js";
import { served } from "../models/wrappers/served.js";
import { readStatusArguments } from "./arguments.js";
import { BOARD_LIMITS, STATUS, SUBMIT, type ToolDefinition } from "./definitions.js";
import { JobBoard } from "./job-board.js";
import { listText, recordOf, statusOf, summaryOf } from "./job-views.js";
import { readSubmission } from "./submission.js";

export interface Caller {
  /** Jobs belong to the session that started them. */
  session: string;
  /** Strangers may share the session, so it reads a job by its id but gets no list. */
  anonymous?: boolean;
  /** Ends the caller's wait. The job goes on. */
  signal?: AbortSignal;
}

/** Hosts show the model either `text` or `data`, so each is complete alone. */
export interface ToolResult {
  ok: boolean;
  text: string;
  /** Fits the tool's output schema. A refused call has none. */
  data?: Record<string, unknown>;
}

export interface DecisionTools {
  definitions: readonly ToolDefinition[];
  /** Never rejects: a refused call is a result that is not `ok`. */
  call(name: string, args: unknown, caller: Caller): Promise<ToolResult>;
  /** The text of the `decisions` command: the session's jobs, or one job's whole record. */
  report(session: Caller | string, id?: string): ToolResult;
  /** How many jobs are running or waiting. */
  unfinished(): number;
  /** Ends the jobs, and refuses new ones. */
  close(): void;
}

// Without the id, so that another session's job and an unknown one read alike to the letter.
const UNKNOWN_JOB = `unknown job: this session has none with that job_id\nOnly the last ${BOARD_LIMITS.keptForSession} finished jobs are kept, until sayso restarts. Call ${STATUS.name} without a job_id for the list.`;
const NO_LIST = "listing jobs needs a token\nGive a job_id, or connect with the token of `sayso serve`.";

const resultOf = (data: Record<string, unknown>, ok = true): ToolResult => ({ ok, text: JSON.stringify(data), data });

export interface ToolOptions {
  /** Gives the current model. It is called at each submission, and the job then keeps the one that it got. */
  model(): Promise<DecisionModel> | DecisionModel;
  /** An embedded or learned model answers from the start of an input that is too long for it. */
  truncate?: boolean;
  /** What an anonymous caller is told instead of the list. */
  noList?: string;
  /** An embedded or learned model reads HTML and quoted mail as they are written. */
  verbatim?: boolean;
}

export function decisionTools({ model, noList = NO_LIST, truncate, verbatim }: ToolOptions): DecisionTools {
  const board = new JobBoard();

  /** What would refuse a submission now: a missing key, say, or a broken settings file. */
  async function modelProblem(): Promise<string | undefined> {
    try {
      await model();
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }

  async function submit(args: unknown, { session, signal }: Caller): Promise<ToolResult> {
    const submission = readSubmission(args);
    const job = board.submit(session, submission, served(await model(), { truncate, verbatim }));
    if (!submission.background) await board.wait(job, { signal });
    return resultOf(statusOf(job), job.result?.status !== "failed");
  }

  async function status(args: unknown, { session, anonymous, signal }: Caller): Promise<ToolResult> {
    const { id, waitMs } = readStatusArguments(args);
    const job = board.find(session, id);
    if (job) {
      await board.wait(job, { ms: waitMs, signal });
      return resultOf(statusOf(job));
    }
    if (id === "" && anonymous) return { ok: false, text: noList };
    const problem = await modelProblem();
    if (id === "") return resultOf({ jobs: board.list(session).map(summaryOf), ...(problem && { problem }) });
    return { ok: false, text: problem ? `${UNKNOWN_JOB}\nAlso: ${problem}` : UNKNOWN_JOB };
  }

  return {
    definitions: [SUBMIT, STATUS],
    async call(name, args, caller) {
      try {
        if (name === SUBMIT.name) return await submit(args, caller);
        if (name === STATUS.name) return await status(args, caller);
        throw new InvalidRequestError(`there is no tool ${quote(name)}\n${suggest(name, [SUBMIT.name, STATUS.name])}`);
      } catch (error) {
        return { ok: false, text: messageOf(error) };
      }
    },
    report(caller, id = "") {
      const { session, anonymous }: Caller = typeof caller === "string" ? { session: caller } : caller;
      if (id.trim() === "")
        return anonymous ? { ok: false, text: noList } : { ok: true, text: listText(board.list(session)) };
      const job = board.find(session, id.trim());
      return job ? { ok: true, text: JSON.stringify(recordOf(job), null, 2) } : { ok: false, text: UNKNOWN_JOB };
    },
    unfinished: () => board.unfinished,
    close: () => board.close(),
  };
}
