import { InvalidRequestError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { textChunks } from "../tables/text-chunks.js";

/** The text of a file or of stdin. Reading stops once it is over the limit, which `decide()` then reports. */
export async function readText(file: string | undefined, encoding: string | undefined): Promise<string> {
  if (file === undefined && process.stdin.isTTY) {
    throw new InvalidRequestError("there is no text to judge\nGive --text or --file, or pipe the text in.");
  }
  let text = "";
  for await (const chunk of textChunks(file ?? "-", encoding)) {
    text += chunk;
    if (text.length > LIMITS.inputBytes) break;
  }
  return text;
}
