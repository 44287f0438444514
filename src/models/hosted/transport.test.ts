import { once } from "node:events";
import { inspect } from "node:util";
import { describe, expect, it } from "vitest";
import { script } from "../../../test/run.js";
import { hostedModel, probabilityOf } from "../../entries/index.js";
import { failureOf, fakeEndpoint, rawServer } from "./fixtures/servers.js";

const KEY = "sk-live-9f8e7d6c5b4a39281706f5e4";

function stall(_, response) {
  response.writeHead(200, { "content-type": "application/json" }).write('{"answers":');
}

describe.each([
  ["Node's fetch", 120],
  ["undici's, for a long time-out", 600],
])("through %s", (_, timeoutSeconds) => {
  const askAt = (url, options = {}, signal?) => {
    const model = hostedModel({ endpoint: `${url}/v1/decisions`, model: "m", apiKey: KEY, timeoutSeconds, ...options });
    return probabilityOf("text", "Is it?", { model, signal });
  };

  it("a refused connection is certain", async () => {
    const { url, close } = await rawServer();
    await close();
    expect(await failureOf(askAt(url))).toMatchObject({ kind: "connection", uncertain: false, retryable: true });
  });

  it("a failed TLS handshake is certain", async () => {
    const { url } = await rawServer();
    expect(await failureOf(askAt(url.replace("http", "https")))).toMatchObject({
      kind: "connection",
      uncertain: false,
    });
  });

  it("a cut after sending is uncertain, and nothing is sent again", async () => {
    let count = 0;
    const { url } = await rawServer((message) =>
      message.resume().on("end", () => message.socket.destroy(void count++)),
    );
    expect(await failureOf(askAt(url))).toMatchObject({ kind: "connection", uncertain: true });
    expect(count).toBe(1);
  });

  it.each([
    [200, { kind: "connection", uncertain: true }],
    [400, { kind: "invalid_request", uncertain: false }],
  ])("a cut in the body of a %i is %j", async (status, expected) => {
    const { url } = await rawServer((_, response) =>
      response.writeHead(status).write("{", () => response.socket.end()),
    );
    expect(await failureOf(askAt(url))).toMatchObject({ status, ...expected });
  });

  it("the time limit covers a body that keeps trickling", async () => {
    const { url } = await rawServer((message, response) => {
      stall(message, response);
      const drip = setInterval(() => response.write(" "), 50);
      response.on("close", () => clearInterval(drip));
    });
    expect(await failureOf(askAt(url, { timeoutSeconds: 1 }))).toMatchObject({ kind: "timeout", uncertain: true });
  });

  it("reading stops at 1 MiB of a body that never ends", async () => {
    const { url, server } = await rawServer((_, response) => {
      const pour = () => response.destroyed || response.write(" ".repeat(65_536), pour);
      pour();
    });
    const hungUp = once(server, "request").then(([, response]) => once(response, "close"));
    expect((await failureOf(askAt(url))).message).toMatch(/1 MiB/);
    await hungUp;
  });

  it("an abort rejects with its reason, and hangs up", async () => {
    const { url, server } = await rawServer(stall);
    const controller = new AbortController();
    const failure = failureOf(askAt(url, {}, controller.signal));
    const [, response] = await once(server, "request");
    controller.abort("enough");
    await once(response, "close");
    expect(await failure).toBe("enough");
  });

  it("aborting mid-body never kills the process", async () => {
    const { url } = await rawServer(stall);
    const { code, stdout, stderr } = await script(`
      import { hostedModel, probabilityOf } from "sayso";
      const model = hostedModel({ endpoint: "${url}/v1/decisions", model: "m", timeoutSeconds: ${timeoutSeconds} });
      for (const wait of [0, 1, 5, 50, 200]) {
        const signal = AbortSignal.timeout(wait);
        await probabilityOf("text", "Is it?", { model, signal }).catch((error) => console.log(error.name));
      }`);
    expect({ code, stdout, stderr }).toEqual({ code: 0, stdout: "TimeoutError\n".repeat(5), stderr: "" });
  });

  it.each([301, 307])("a %i is not followed, so the key stays with its endpoint", async (status) => {
    const elsewhere = await fakeEndpoint();
    const fake = await fakeEndpoint({
      respond: () => ({ status, headers: { location: elsewhere.endpoints.decisions } }),
    });
    expect(await failureOf(askAt(fake.url))).toMatchObject({ status, retryable: false, uncertain: false });
    expect(elsewhere.requests).toEqual([]);
  });

  it.each([
    [401, { error: { message: `Wrong key: sk-l...${KEY.slice(-4)}` } }],
    [400, { error: { message: `Header "Bearer ${KEY}" is odd`, code: KEY } }],
    [429, { error: { message: `The key sk-li*****${KEY.slice(-4)} is busy` } }],
    [500, { detail: `${"x".repeat(380)} ${KEY}` }],
    [200, { answers: [{ type: `${"x".repeat(45)}${KEY}`, name: "answer" }] }],
    [200, { error: `${"x".repeat(45)}${KEY}` }],
    [200, `${KEY} is no JSON`],
  ])("no part of the key shows when a %i quotes it back", async (status, body) => {
    const fake = await fakeEndpoint({ respond: () => ({ status, body, headers: { "x-request-id": KEY } }) });
    const error = await failureOf(askAt(fake.url));
    expect(error.status).toBe(status);
    expect(inspect(error, { depth: null, showHidden: true })).not.toMatch(/sk-l|9f8e|f5e4/);
  });
});

it("keeps the key out of the error when a given fetch throws it, and out of the model", async () => {
  const send = (_, { headers }) => Promise.reject(new Error(`bad header ${headers.authorization}`, { cause: headers }));
  const model = hostedModel({ provider: "typesafe", apiKey: KEY, fetch: send });
  const error = await failureOf(probabilityOf("text", "Is it?", { model }));
  expect(error.kind).toBe("connection");
  expect(inspect([error, model], { depth: null, showHidden: true })).not.toContain("9f8e");
});

it("times out although a given fetch ignores the signal", async () => {
  const model = hostedModel({ provider: "ollama", timeoutSeconds: 1, fetch: () => new Promise(() => {}) });
  expect(await failureOf(probabilityOf("text", "Is it?", { model }))).toMatchObject({ kind: "timeout" });
});

it("reuses its connections for calls in a row", async () => {
  const body = JSON.stringify({ answers: [{ type: "predicate", name: "answer", probability: 1 }] });
  const sockets = new Set();
  const { url } = await rawServer((message, response) => response.end(sockets.add(message.socket) && body));
  const model = hostedModel({ endpoint: url, model: "m" });
  for (let call = 0; call < 10; call++) await probabilityOf("text", "Is it?", { model });
  // fetch frees a connection a moment after its reply, so two take turns.
  expect(sockets.size).toBeLessThanOrEqual(2);
});
