import { checkMembers } from "../core/check-questions.js";
import { InvalidRequestError } from "../core/errors.js";
import { isRecord } from "../core/records.js";
import { parseJson } from "../text/parse-json.js";
import { LONGEST_WAIT_SECONDS, STATUS } from "./definitions.js";

/** The members that are never text, so that a string there is JSON. */
const STRUCTURED = ["questions", "choices", "options", "examples", "levels", "background", "wait_seconds"];

/** What a model meant that wrote JSON as a string, even twice over. Any other value stays as it is. */
export function decoded(value: unknown): unknown {
  const parsed = typeof value === "string" ? parseJson(value) : undefined;
  return parsed === undefined ? value : decoded(parsed);
}

const isBlank = (value: unknown): boolean => (typeof value === "string" ? value.trim() === "" : value == null);

const isBlankEntry = (entry: unknown): boolean => (isRecord(entry) ? Object.values(entry) : [entry]).every(isBlank);

/** How a model fills in a member that it has no use for. In strict mode it may leave none out. */
function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isBlankEntry);
  return isRecord(value) ? Object.keys(value).length === 0 : isBlank(value);
}

/** An object's members, none of them unknown. An empty one counts as left out, unless it is `required`. */
export function membersOf(
  written: unknown,
  known: readonly string[],
  place: string,
  required: readonly string[] = [],
): Record<string, unknown> {
  const value = decoded(written);
  if (!isRecord(value)) throw new InvalidRequestError(`${place} is not an object\nGive it: ${known.join(", ")}.`);
  const members = Object.entries(value)
    .map(([name, member]) => [name, STRUCTURED.includes(name) ? decoded(member) : member] as const)
    .filter(([name, member]) => (required.includes(name) ? member !== null : !isEmpty(member)));
  const given = Object.fromEntries(members);
  checkMembers(given, known, place);
  return given;
}

export function readStatusArguments(args: unknown): { id: string; waitMs: number } {
  const known = Object.keys(STATUS.inputSchema.properties);
  const { job_id: id = "", wait_seconds: seconds = 0 } = membersOf(args || {}, known, "the call");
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
