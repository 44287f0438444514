import type { IncomingMessage } from "node:http";
import { gunzipSync } from "node:zlib";
import { codeOf, messageOf } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { quote } from "../core/suggest.js";
import { HttpError } from "./http-error.js";

export const tooLarge = (): HttpError =>
  new HttpError(
    413,
    `the body is over the limit of ${LIMITS.inputBytes / 2 ** 20} MiB, counted after decompression\nSend the part that matters, or ask about it in pieces.`,
  );

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Is told of the bytes that a body takes up as they come, and throws if there is no room for them. */
type Hold = (bytes: number) => void;

/** By events, since an iterator costs a small request much more. */
function received(incoming: IncomingMessage, hold: Hold): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let length = 0;
    incoming.on("data", function take(chunk: Buffer) {
      try {
        length += chunk.length;
        if (length > LIMITS.inputBytes) throw tooLarge();
        hold(chunk.length);
        chunks.push(chunk);
      } catch (error) {
        // The connection has to outlive a refusal, to carry it.
        incoming.off("data", take);
        chunks.length = 0;
        reject(error);
      }
    });
    incoming.on("end", () => resolve(Buffer.concat(chunks.splice(0))));
    incoming.on("close", () => incoming.readableEnded || reject(new HttpError(400, "the body was cut off")));
  });
}

// Both decoders block, which keeps to one the number of bodies that are swelling at any moment.
async function decompressed(bytes: Buffer, encoding: "gzip" | "zstd"): Promise<Uint8Array> {
  const zstd = encoding === "zstd" ? await import("../wire/zstd.js") : undefined;
  try {
    const plain = zstd
      ? zstd.unzstd(bytes, LIMITS.inputBytes)
      : gunzipSync(bytes, { maxOutputLength: LIMITS.inputBytes });
    if (plain) return plain;
  } catch (error) {
    if (codeOf(error) !== "ERR_BUFFER_TOO_LARGE") {
      const problem = `the body is not ${encoding}: ${messageOf(error)}`;
      throw new HttpError(400, `${problem}\nSend what Content-Encoding says, or leave that out.`);
    }
  }
  throw tooLarge();
}

function encodingOf({ headers }: IncomingMessage): "gzip" | "zstd" | undefined {
  const encoding = headers["content-encoding"]?.toLowerCase();
  if (encoding === "gzip" || encoding === "zstd") return encoding;
  if (!encoding || encoding === "identity") return undefined;
  const problem = `Content-Encoding ${quote(encoding)} is not supported`;
  throw new HttpError(415, `${problem}\nUse gzip, zstd or none.`);
}

/** Looks at the text, since parsing is what deep nesting makes costly. */
function isTooDeep(json: string): boolean {
  let depth = 0;
  for (let at = 0; at < json.length && depth <= LIMITS.inputDepth; at++) {
    const character = json[at];
    if (character === "[" || character === "{") depth++;
    else if (character === "]" || character === "}") depth--;
    else if (character === '"') for (at++; at < json.length && json[at] !== '"'; at++) if (json[at] === "\\") at++;
  }
  return depth > LIMITS.inputDepth;
}

function parsed(bytes: Uint8Array): unknown {
  try {
    const json = utf8.decode(bytes);
    if (!isTooDeep(json)) return JSON.parse(json);
  } catch (error) {
    throw new HttpError(400, `the body is not JSON: ${messageOf(error)}\nSend one JSON object, in UTF-8.`);
  }
  const problem = `the body is nested deeper than the limit of ${LIMITS.inputDepth} levels`;
  throw new HttpError(413, `${problem}\nSend only the part to judge.`);
}

/** A request's JSON, plain or compressed, within the limits. */
export async function readJson(incoming: IncomingMessage, hold: Hold): Promise<unknown> {
  if (Number(incoming.headers["content-length"]) > LIMITS.inputBytes) throw tooLarge();
  if (incoming.headers["content-type"]?.startsWith("multipart/")) {
    throw new HttpError(415, "images and other files are not supported\nSend text as JSON.");
  }
  const encoding = encodingOf(incoming);
  const sent = await received(incoming, hold);
  const json = encoding ? await decompressed(sent, encoding) : sent;
  if (encoding) hold(json.length);
  return parsed(json);
}
