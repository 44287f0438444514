import { createReadStream } from "node:fs";
import { codeOf, FileError, InvalidRequestError, messageOf } from "../core/errors.js";
import { quote } from "../core/suggest.js";

/** What a message calls a path. */
export const nameOf = (path: string): string => (path === "-" ? "stdin" : path);

/** The bytes of a file, or of stdin for `-`, piece by piece. */
export async function* byteChunks(path: string): AsyncGenerator<Buffer> {
  try {
    yield* path === "-" ? process.stdin : createReadStream(path);
  } catch (error) {
    throw new FileError(`cannot read ${nameOf(path)}: ${messageOf(error)}\nCheck the path.`, { cause: error });
  }
}

export function decoderFor(encoding: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new InvalidRequestError(`${quote(encoding)} is no encoding\nTry --encoding windows-1252 or utf-16le.`);
  }
}

/** Bytes as text, piece by piece and without a byte-order mark. */
export async function* decoded(bytes: AsyncIterable<Buffer>, name: string, encoding?: string): AsyncGenerator<string> {
  const decoder = decoderFor(encoding ?? "utf-8");
  // UTF-16 without a byte-order mark passes for any other encoding, with a NUL beside each letter.
  const allowsNul = encoding !== undefined && decoder.encoding === "utf-8";
  try {
    for await (const chunk of bytes) {
      const text = decoder.decode(chunk, { stream: true });
      if (text.includes("\0") && !allowsNul) {
        throw new FileError(
          `${name} holds NUL characters, so it is hardly ${decoder.encoding.toUpperCase()} text\nName its encoding, such as --encoding utf-16le, or --encoding utf-8 if the NULs belong there.`,
        );
      }
      yield text;
    }
    yield decoder.decode();
  } catch (error) {
    if (codeOf(error) !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw error;
    throw new FileError(
      `${name} is not ${decoder.encoding.toUpperCase()} text\nName its encoding, such as --encoding windows-1252 or utf-16le, or save it as UTF-8.`,
    );
  }
}

/** The text of a file, or of stdin for `-`, piece by piece and without a byte-order mark. */
export const textChunks = (path: string, encoding?: string): AsyncGenerator<string> =>
  decoded(byteChunks(path), nameOf(path), encoding);

/** Reads from `source` until `enough` says so. `all` then gives everything, what was read included. */
export async function peek<T>(
  source: AsyncIterable<T>,
  enough: (head: readonly T[]) => boolean,
): Promise<{ head: readonly T[]; all: AsyncIterable<T> }> {
  const rest = source[Symbol.asyncIterator]();
  const head: T[] = [];
  while (!enough(head)) {
    const next = await rest.next();
    if (next.done) break;
    head.push(next.value);
  }
  const unread = [...head];
  const all: AsyncIterableIterator<T> = {
    [Symbol.asyncIterator]: () => all,
    async next() {
      const value = unread.shift();
      return value === undefined ? rest.next() : { value };
    },
    return: async () => (await rest.return?.()) ?? { done: true, value: undefined },
  };
  return { head, all };
}

/** The pieces as one text. Reading stops once that is longer than `most`, which the caller then reports. */
export async function textUpTo(most: number, chunks: AsyncIterable<string>): Promise<string> {
  let text = "";
  for await (const chunk of chunks) {
    text += chunk;
    if (text.length > most) break;
  }
  return text;
}
