import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { ask, checkRequest } from "../core/ask.js";
import { checkMembers } from "../core/check-questions.js";
import { LIMITS } from "../core/limits.js";
import type { DecisionModel } from "../core/model.js";
import { WIRE_NAMES, type WireName } from "../settings/providers.js";
import { parseJson } from "../text/parse-json.js";
import { errorBody, errorReply, resultReply, WIRE_SERVERS } from "../wire/respond.js";
import { type Script, scriptedModel } from "./scripted-model.js";

export interface RecordedRequest {
  method: string;
  path: string;
  /** The wire that the path's last part names. */
  wire?: WireName;
  headers: IncomingHttpHeaders;
  /** Decompressed and parsed. */
  body: unknown;
}

export interface FakeResponse {
  /** By default 200. */
  status?: number;
  headers?: Record<string, string>;
  /** A string is sent as it is, anything else as JSON. */
  body?: unknown;
}

export interface FakeEndpointOptions {
  /** By default a free one. */
  port?: number;
  /** The answers, as for `scriptedModel`. A `DecisionModelError` in it is sent in the wire's own error shape. */
  script?: Script;
  /** A model that answers in place of a script. */
  model?: DecisionModel;
  /** The only key to accept. By default any key, or none. */
  apiKey?: string;
  /** How long to wait before each response. */
  latencyMs?: number;
  /** Turn off to keep no requests, for a long run. */
  record?: boolean;
  /** Sees each request as it arrives. */
  onRequest?(request: RecordedRequest): void;
  /** Gives a response of your own, such as a broken one, or nothing for the usual answer. */
  respond?(request: RecordedRequest): FakeResponse | undefined | Promise<FakeResponse | undefined>;
}

export interface FakeEndpoint {
  /** `http://127.0.0.1:PORT`. Any path under it that ends in `/systemone` or `/decisions` speaks that wire. */
  url: string;
  /** The usual URL of each wire. */
  endpoints: Record<WireName, string>;
  requests: RecordedRequest[];
  close(): Promise<void>;
}

const OPTIONS = ["port", "script", "model", "apiKey", "latencyMs", "record", "onRequest", "respond"];

/** TypeSafe's client compresses larger requests, where Node can. */
async function decoded(bytes: Buffer, encoding: string | undefined): Promise<Uint8Array | undefined> {
  if (encoding === "zstd") return (await import("../wire/zstd.js")).unzstd(bytes, 2 * LIMITS.inputBytes);
  return encoding === "gzip" ? gunzipSync(bytes) : bytes;
}

async function receive(message: IncomingMessage): Promise<RecordedRequest> {
  const { method = "", url: path = "", headers } = message;
  const bytes = await decoded(await buffer(message), headers["content-encoding"]);
  const wire = WIRE_NAMES.find((name) => path.endsWith(`/${name}`));
  return { method, path, wire, headers, body: parseJson(new TextDecoder().decode(bytes)) };
}

async function answer(
  { method, wire, headers, body }: RecordedRequest,
  model: DecisionModel,
  apiKey: string | undefined,
): Promise<FakeResponse> {
  if (method !== "POST" || !wire) {
    return { status: 404, body: errorBody("decisions", 404, "POST to /v1/systemone or /v1/decisions.") };
  }
  if (apiKey !== undefined && headers.authorization !== `Bearer ${apiKey}`) {
    return { status: 401, body: errorBody(wire, 401, "The key was not accepted.") };
  }
  try {
    const incoming = WIRE_SERVERS[wire].read(body);
    const result = await ask(model, checkRequest(incoming.request), { unnamed: incoming.unnamed });
    // A rough count, so that code which adds up usage has something to add.
    const inputTokens = result.usage.inputTokens || Math.ceil(JSON.stringify(incoming.request).length / 4);
    return resultReply(wire, incoming, { ...result, usage: { ...result.usage, inputTokens } }, incoming.model);
  } catch (error) {
    return errorReply(wire, error);
  }
}

function send(response: ServerResponse, { status = 200, headers, body = "" }: FakeResponse): void {
  response.statusCode = status;
  for (const [name, value] of Object.entries({ "content-type": "application/json", ...headers })) {
    response.setHeader(name, value);
  }
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

/**
 * Starts a server on loopback that speaks both wires and records what it is asked.
 * @example
 * const fake = await startFakeEndpoint({ script: { urgent: 0.9 } });
 * const model = hostedModel({ endpoint: fake.endpoints.decisions, model: "test" });
 */
export async function startFakeEndpoint(options: FakeEndpointOptions = {}): Promise<FakeEndpoint> {
  checkMembers(options, OPTIONS, "the argument of startFakeEndpoint()");
  const { port = 0, script, model = scriptedModel(script, { record: false }), latencyMs, record = true } = options;
  const requests: RecordedRequest[] = [];

  async function handle(message: IncomingMessage): Promise<FakeResponse> {
    const request = await receive(message);
    if (record) requests.push(request);
    options.onRequest?.(request);
    if (latencyMs) await sleep(latencyMs, undefined, { ref: false });
    return (await options.respond?.(request)) ?? answer(request, model, options.apiKey);
  }

  const server = createServer((message, response) => {
    handle(message)
      .then((reply) => send(response, reply))
      .catch((error) => send(response, errorReply("decisions", error)));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  // A server on a port has an address, not a pipe's name.
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    endpoints: { systemone: `${url}/v1/systemone`, decisions: `${url}/v1/decisions` },
    requests,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
