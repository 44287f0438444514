import { checkMembers } from "../core/check-questions.js";
import { InvalidRequestError } from "../core/errors.js";
import { isRecord } from "../core/records.js";

/** Refuses options that would be ignored: a bare value in place of the object, or a member that is not `known`. */
export function checkOptions(options: unknown, known: readonly string[], place: string): void {
  if (!isRecord(options)) throw new InvalidRequestError(`${place} is not an object\nGive { ${known.join(", ")} }.`);
  checkMembers(options, known, place);
}
