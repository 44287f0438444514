import { checkMembers } from "../core/check-questions.js";
import { InvalidRequestError } from "../core/errors.js";
import { isRecord } from "../core/records.js";
import { LONGEST_WAIT_SECONDS, STATUS } from "./definitions.js";

/** An object's members, none of them unknown. A null counts as left out, which is how some models leave one out. */
export function membersOf(value: unknown, known: readonly string[], place: string): Record<string, unknown> {
  if (!isRecord(value)) throw new InvalidRequestError(`${place} is not an object\nGive it: ${known.join(", ")}.`);
  const given = Object.fromEntries(Object.entries(value).filter(([, member]) => member !== null));
  checkMembers(given, known, place);
  return given;
}

export function readStatusArguments(args: unknown): { id: string; waitMs: number } {
  const known = Object.keys(STATUS.inputSchema.properties);
  const { job_id: id = "", wait_seconds: seconds = 0 } = membersOf(args ?? {}, known, "the call");
  if (typeof id !== "string") {
    throw new InvalidRequestError("job_id is not a string\nGive the job_id that decisions_submit answered.");
  }
  if (typeof seconds !== "number" || !(seconds >= 0)) {
    throw new InvalidRequestError(
      `wait_seconds is no length of time\nGive a number from 0 to ${LONGEST_WAIT_SECONDS}.`,
    );
  }
  return { id: id.trim(), waitMs: Math.min(seconds, LONGEST_WAIT_SECONDS) * 1000 };
}
