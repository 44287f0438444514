import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { codeOf, messageOf, SaysoError, SettingsError } from "../../../core/errors.js";
import { fetchByProxy } from "../../../settings/proxy.js";
import type { HubFile, HubModel } from "./pins.js";
import { pastRateLimit } from "./rate-limit.js";
import { sizeOf } from "./store.js";
import { COPY_INSTEAD, HOSTED_INSTEAD, unavailable } from "./unavailable.js";

const FRUITLESS_ATTEMPTS = 3;
const SILENCE_MS = 120_000;
const DISK_FAULTS = ["ENOSPC", "EDQUOT", "EACCES", "EROFS", "EPERM", "EFBIG"];

const endpoint = (): string => (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
const hubName = (): string => (URL.canParse(endpoint()) ? new URL(endpoint()).host : "HF_ENDPOINT");

function request(
  model: HubModel,
  path: string,
  headers: Record<string, string>,
  init?: RequestInit,
): Promise<Response> {
  const token = process.env.HF_TOKEN?.trim();
  if (token && /[^\x21-\x7e]/.test(token)) throw unavailable("HF_TOKEN is not a token", "Correct it, or unset it");
  if (!/^https?:\/\/[^@]+$/.test(endpoint())) throw unavailable("HF_ENDPOINT is not a plain http(s) URL", "Correct it");
  // fetch drops the token when a redirect leaves the hub.
  const sent = { ...headers, "accept-encoding": "identity", ...(token && { authorization: `Bearer ${token}` }) };
  const url = `${endpoint()}/${model.repository}/resolve/${model.revision}/${path}`;
  return pastRateLimit(hubName(), () => fetchByProxy(url, { ...init, headers: sent }, SILENCE_MS));
}

function unreachable(model: HubModel, error: unknown): Error {
  if (error instanceof SaysoError) return error;
  const reason = messageOf(error instanceof Error && error.cause ? error.cause : error) || "no connection";
  return unavailable(
    `cannot download ${model.repository} from ${hubName()}: ${reason}`,
    "Check the network, HTTPS_PROXY and HF_ENDPOINT and try again, which goes on where this stopped",
    COPY_INSTEAD,
    HOSTED_INSTEAD,
  );
}

function refused(model: HubModel, path: string, status: number): Error {
  const problem = `${hubName()} answered HTTP ${status} for ${path} of ${model.repository}`;
  const fix = status >= 500 ? "Try again later" : "Check the name, HF_ENDPOINT and HF_TOKEN";
  // A repository without a pin is one that the user named. The hub answers 401 for one that does not exist.
  if (model.revision === "main" && [401, 404].includes(status)) return new SettingsError(`${problem}\n${fix}.`);
  return unavailable(problem, fix, COPY_INSTEAD);
}

/** A file that sayso has no pin for, with the size and SHA-256 that the hub states for it. */
export async function describe(model: HubModel, { path }: HubFile): Promise<HubFile> {
  const { status, headers } = await request(model, path, {}, { method: "HEAD", redirect: "manual" }).catch((error) => {
    throw unreachable(model, error);
  });
  if (status >= 400) throw refused(model, path, status);
  const bytes = headers.get("x-linked-size") ?? (status === 200 ? headers.get("content-length") : null);
  const sha256 = headers.get("x-linked-etag")?.match(/\b[0-9a-f]{64}\b/)?.[0];
  return { path, bytes: bytes === null ? undefined : Number(bytes), sha256 };
}

export async function sha256Of(path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path, { highWaterMark: 2 ** 20 }), hash);
  return hash.digest("hex");
}

async function fetchRest(
  model: HubModel,
  file: HubFile,
  partial: string,
  onBytes: (held: number) => void,
): Promise<void> {
  // Without a hash, nothing would show that the two halves belong together.
  const from = file.sha256 ? (sizeOf(partial) ?? 0) : 0;
  if (from > 0 && from >= (file.bytes ?? Number.POSITIVE_INFINITY)) return;
  const range: Record<string, string> = from > 0 ? { range: `bytes=${from}-` } : {};
  let response = await request(model, file.path, range);
  if ([403, 404].includes(response.status) && model.revision !== "main") {
    // Some mirrors serve only the main branch. The SHA-256 still holds the file to its pin.
    await response.body?.cancel();
    response = await request({ ...model, revision: "main" }, file.path, range);
  }
  if (!response.ok || !response.body) {
    await response.body?.cancel();
    throw response.status >= 500 ? new Error(`HTTP ${response.status}`) : refused(model, file.path, response.status);
  }
  let held = response.status === 206 ? from : 0;
  const sink = createWriteStream(partial, { flags: held > 0 ? "a" : "w" });
  async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      yield chunk;
      held += chunk.length;
      onBytes(held);
      if (held > (file.bytes ?? held)) return;
    }
  }
  await pipeline(counted(response.body), sink);
}

/** Downloads a file to `target`, going on from what an earlier run left, and checks its SHA-256. */
export async function download(
  model: HubModel,
  file: HubFile,
  target: string,
  onBytes: (held: number) => void,
): Promise<void> {
  const partial = `${target}.partial`;
  await mkdir(dirname(target), { recursive: true });
  const inherited = sizeOf(partial) ?? 0;
  for (let fruitless = 0, furthest = inherited; ; ) {
    try {
      await fetchRest(model, file, partial, onBytes);
      break;
    } catch (error) {
      if (DISK_FAULTS.includes(codeOf(error) ?? "")) throw error;
      const held = sizeOf(partial) ?? 0;
      fruitless = held > furthest ? 0 : fruitless + 1;
      furthest = Math.max(furthest, held);
      if (error instanceof SaysoError || fruitless === FRUITLESS_ATTEMPTS) throw unreachable(model, error);
      await new Promise((resolve) => setTimeout(resolve, 250 * fruitless));
    }
  }
  if (!file.sha256 || (await sha256Of(partial)) === file.sha256) return rename(partial, target);
  await rm(partial);
  if (inherited > 0) return download(model, file, target, onBytes);
  throw unavailable(
    `${file.path} of ${model.repository} came from ${hubName()} with the wrong SHA-256, and was deleted`,
    "Try again, and check any proxy or HF_ENDPOINT mirror",
    COPY_INSTEAD,
  );
}
