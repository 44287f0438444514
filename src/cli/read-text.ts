import { InvalidRequestError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { textChunks, textUpTo } from "../tables/text-chunks.js";

/** The text of a file or of stdin. Reading stops once it is over the limit, which `decide()` then reports. */
export async function readText(file: string | undefined, encoding: string | undefined): Promise<string> {
  if (file === undefined && process.stdin.isTTY) {
    throw new InvalidRequestError("there is no text to judge\nGive --text or --file, or pipe the text in.");
  }
  return textUpTo(LIMITS.inputBytes, textChunks(file ?? "-", encoding));
}
