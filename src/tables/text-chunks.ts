import { createReadStream } from "node:fs";
import { codeOf, FileError, InvalidRequestError, messageOf } from "../core/errors.js";
import { quote } from "../core/suggest.js";

function decoderFor(encoding: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new InvalidRequestError(`${quote(encoding)} is no encoding\nTry --encoding windows-1252 or utf-16le.`);
  }
}

/** The text of a file, or of stdin for `-`, piece by piece and without a byte-order mark. */
export async function* textChunks(path: string, encoding = "utf-8"): AsyncGenerator<string> {
  const decoder = decoderFor(encoding);
  const name = path === "-" ? "stdin" : path;
  try {
    for await (const bytes of path === "-" ? process.stdin : createReadStream(path)) {
      yield decoder.decode(bytes, { stream: true });
    }
    yield decoder.decode();
  } catch (error) {
    if (codeOf(error) === "ERR_ENCODING_INVALID_ENCODED_DATA") {
      throw new FileError(
        `${name} is not ${decoder.encoding.toUpperCase()} text\nName its encoding, such as --encoding windows-1252 or utf-16le, or save it as UTF-8.`,
      );
    }
    throw new FileError(`cannot read ${name}: ${messageOf(error)}\nCheck the path.`, { cause: error });
  }
}
