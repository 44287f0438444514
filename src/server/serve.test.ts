import { once } from "node:events";
import { connect } from "node:net";
import { describe, expect, it, vi } from "vitest";
import { docExample } from "../../test/doc-examples.js";
import { sayso } from "../../test/run.js";
import { modelResult } from "../core/results.js";
import { scriptedModel } from "../entries/testing.js";
import {
  BODIES,
  bearer,
  heldModel,
  homeWith,
  metricsOf,
  on,
  send,
  shortSighted,
  spawnServer,
  testEndpoint,
  testServer,
  until,
} from "./fixtures/servers.js";

const ask = (url, change = {}, headers = {}, options = {}) =>
  send(`${url}/v1/decisions`, { ...BODIES.decisions, ...change }, headers, options);
const statusOf = async (url, headers) => (await fetch(url, { headers })).status;

describe("models", () => {
  it("gives an offered name its model, and any other name the default", async () => {
    const { url } = await testServer({ offers: new Map([["triage", scriptedModel({ "*": 0.1 }, { id: "small" })]]) });
    expect((await ask(url, { model: "triage" })).body).toMatchObject({
      model: "small",
      answers: [{ probability: 0.1 }],
    });
    for (const model of ["local", "openai/gpt-6-luna", "./x.sayso.json", `${url}/v1`, "constructor", "", undefined]) {
      expect((await ask(url, { model })).body).toMatchObject({ model: "scripted", answers: [{ probability: 0.87 }] });
    }
  });

  it("hands the model concurrent requests together, as calls from the server", async () => {
    const { model, held } = heldModel();
    const decide = vi.spyOn(model, "decide");
    const { url } = await testServer({ model });
    const replies = Promise.all(Array.from({ length: 20 }, () => ask(url)));
    await until(() => expect(held).toHaveLength(20));
    for (const { answer } of held) answer();
    expect((await replies).map(({ status }) => status)).toEqual(Array(20).fill(200));
    expect(decide.mock.calls[0][1].origin).toBe("server");
  });

  it("passes on a warning, and the decision's id", async () => {
    const answers = { q1: { type: "predicate", probability: 1 } };
    const decide = async () => modelResult("own", { id: "d-1", answers, warnings: ["the input was cut"] });
    const { headers, body } = await ask((await testServer({ model: { id: "own", decide } })).url);
    expect([headers["x-request-id"], body.warnings]).toEqual(["d-1", ["the input was cut"]]);
  });

  it("passes on the sources whole, laid out as each wire's answers are", async () => {
    const sources = { 2: { model: "learned", certified: true }, 1: { model: "big", backup: "big", local: false } };
    const decide = async (request) => ({ ...(await scriptedModel().decide(request)), sources });
    const { url } = await testServer({ model: { id: "own", decide } });
    const questions = ["2", "1"].map((name) => ({ type: "predicate", name, instructions: "Urgent?" }));
    const listed = await send(`${url}/v1/decisions`, { input: "Hi", questions });
    expect(listed.body.sources).toEqual([sources[2], sources[1]]);
    const noul = { type: "noul", instructions: "Urgent?" };
    const named = await send(`${url}/v1/systemone`, { state: "Hi", questions: { 2: noul, 1: noul } });
    expect(named.body.sources).toEqual(sources);
  });

  it("refuses a long input as a wrong request, with advice for a caller, unless it was told to truncate", async () => {
    const { url, token } = await testServer({ model: shortSighted() });
    const message = expect.stringMatching(/32,000 tokens.\s?Send the part that matters, or ask about it in pieces.$/s);
    const onPage = { input: "Hi", questions: { urgent: BODIES.decisions.questions[0] } };
    for (const reply of [await ask(url), await send(`${url}/api/decide`, onPage, bearer(token))]) {
      expect(reply).toMatchObject({ status: 400, body: { error: { message } } });
    }
    expect((await ask((await testServer({ model: shortSighted(), truncate: true })).url)).status).toBe(200);
  });

  it("logs an unexpected error, and tells the caller nothing of it", async () => {
    const { url, logged } = await testServer({ model: scriptedModel([new Error("a secret"), { "*": 1 }]) });
    const { status, body } = await ask(url);
    expect(status).toBe(500);
    expect(JSON.stringify(body)).not.toContain("a secret");
    expect(logged[0]).toContain("a secret");
    expect((await ask(url)).status).toBe(200);
  });

  it("follows the settings without a restart, even from a broken start", async () => {
    const fake = await testEndpoint({ script: { "*": 0.2 } });
    const { env, save } = homeWith('{"decisions": ');
    const { url } = await spawnServer([], { env });
    expect((await ask(url)).body.error.message).toContain("config.jsonc");
    save(on(fake));
    expect((await ask(url, {}, bearer("the-callers-key"))).body.answers[0].probability).toBe(0.2);
    expect(fake.requests[0].headers.authorization).toBeUndefined();
  });
});

describe("tokens", () => {
  it("ignores Authorization on the wires with no token set, and still guards the journal and the settings", async () => {
    const { url, token, page } = await testServer();
    expect(page).toBe(`${url}/#token=${token}`);
    for (const headers of [{}, bearer("sk-anything"), { authorization: "Basic !" }]) {
      expect((await ask(url, {}, headers)).status).toBe(200);
      expect((await send(`${url}/v1/systemone`, BODIES.systemone, headers)).status).toBe(200);
      expect(await statusOf(`${url}/v1/models`, headers)).toBe(200);
      for (const path of ["/api/settings", "/%61pi/settings"]) expect(await statusOf(url + path, headers)).toBe(401);
    }
    expect(await statusOf(`${url}/api/none`, bearer(token))).toBe(404);
  });

  it("needs a token everywhere but /healthz once one is set", async () => {
    const { url, token } = await testServer({ tokens: ["first", "second"] });
    for (const headers of [{}, bearer("wrong"), bearer("firs"), { authorization: "first" }]) {
      for (const path of ["/v1/decisions", "/v1/systemone", "/mcp"]) {
        expect((await send(url + path, {}, headers)).status).toBe(401);
      }
      for (const path of ["/v1/models", "/metrics", "/api/none"]) expect(await statusOf(url + path, headers)).toBe(401);
      expect(await statusOf(`${url}/healthz`, headers)).toBe(200);
    }
    for (const key of ["first", "second", token]) expect((await ask(url, {}, bearer(key))).status).toBe(200);
  });

  it("opens the page's routes to the first token only", async () => {
    const { url } = await testServer({ tokens: ["first", "second"] });
    expect(await statusOf(`${url}/api/none`, bearer("first"))).toBe(404);
    expect(await statusOf(`${url}/api/none`, bearer("second"))).toBe(403);
  });

  it("takes tokens from SAYSO_TOKEN, and prints none of them", async () => {
    const { url, page } = await spawnServer([], { env: { SAYSO_TOKEN: "first, second" } });
    expect(await statusOf(`${url}/v1/models`)).toBe(401);
    expect(await statusOf(`${url}/v1/models`, bearer("second"))).toBe(200);
    expect(page).not.toContain("first");
  });
});

describe("Host and Origin", () => {
  it.each([
    [200, { host: "localhost:7750" }],
    [200, { host: "[::1]:7750", origin: "http://[::1]:7750" }],
    [200, { host: "127.0.0.1:7750", origin: "http://localhost:7750" }],
    [200, { host: "proxy.example", origin: "https://proxy.example" }],
    [403, { host: "rebound.example:7750" }],
    [403, { host: "127.0.0.1.rebound.example" }],
    [403, { host: "localhost:7750", origin: "https://other.example" }],
    [403, { host: "localhost:7750", origin: "http://localhost:3000" }],
    [403, { host: "localhost:7750", origin: "null" }],
  ])("answers %i to %j", async (status, headers) => {
    const { url } = await testServer({ allowedHosts: ["proxy.example"] });
    expect((await ask(url, {}, headers)).status).toBe(status);
    expect((await send(`${url}/healthz`, undefined, headers)).status).toBe(status);
  });
});

describe("the queue", () => {
  it("sheds with 429 when it is full, while /healthz and /metrics answer", async () => {
    const { model, held } = heldModel();
    const { url } = await testServer({ model, maxQueue: 2 });
    const admitted = [ask(url), ask(url)];
    await until(() => expect(held).toHaveLength(2));
    expect(await ask(url)).toMatchObject({
      status: 429,
      headers: { "retry-after": "1" },
      body: { error: { code: "rate_limit_exceeded" } },
    });
    expect((await send(`${url}/v1/systemone`, BODIES.systemone)).body.detail.error_type).toBe("rate_limit_error");
    expect(await statusOf(`${url}/healthz`)).toBe(200);
    expect(await metricsOf(url)).toContain("\nsayso_queue_length 2\n");

    for (const { answer } of held) answer();
    await Promise.all(admitted);
    const metrics = (await metricsOf(url)).split("\n");
    expect(metrics).toContain('sayso_requests_total{route="/v1/decisions",status="200"} 2');
    expect(metrics).toContain('sayso_requests_total{route="/v1/decisions",status="429"} 1');
    expect(metrics).toContain('sayso_request_duration_seconds_count{route="/v1/decisions"} 3');
    expect(metrics).toContain('sayso_answers_total{model="scripted"} 2');
    expect(metrics).toContain("sayso_queue_length 0");
  });

  it("is short when its bodies are large", async () => {
    const { model, held } = heldModel();
    const { url } = await testServer({ model });
    const input = "x".repeat(4_100_000);
    const admitted = Array.from({ length: 16 }, () => ask(url, { input }));
    await until(() => expect(held).toHaveLength(16));
    expect((await ask(url, { input })).status).toBe(429);
    for (const { answer } of held) answer();
    await Promise.all(admitted);
  });

  it("aborts the calls and frees the places of a caller that hangs up, even within its body", async () => {
    const { model, held } = heldModel();
    const { url } = await testServer({ model });
    const body = JSON.stringify(BODIES.decisions);
    const whole = `POST /v1/decisions HTTP/1.1\r\nhost: localhost\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
    const socket = connect(new URL(url).port, "127.0.0.1");
    socket.write(whole + whole + whole.slice(0, -5));
    await until(async () => expect(await metricsOf(url)).toContain("\nsayso_queue_length 3\n"));
    socket.destroy();
    await until(async () => expect(await metricsOf(url)).toContain("\nsayso_queue_length 0\n"));
    expect(held.map(({ signal }) => signal.aborted)).toEqual([true, true]);
  });
});

describe("sayso serve", () => {
  it("finishes what is in flight on SIGTERM, takes nothing new, and exits 0", async () => {
    const { model, held } = heldModel();
    const { url, child, exited } = await spawnServer([], homeWith(on(await testEndpoint({ model }))));
    const idle = connect(new URL(url).port, "127.0.0.1").on("error", () => {});
    await once(idle, "connect");
    const reply = ask(url);
    await until(() => expect(held).toHaveLength(1));
    child.kill("SIGTERM");
    await until(() => expect(fetch(`${url}/healthz`)).rejects.toThrow());
    held[0].answer();
    expect(await reply).toMatchObject({ status: 200, body: { answers: [{ probability: 0.87 }] } });
    expect(await exited).toEqual([0, null]);
  });

  it("starts as the manual says, and names the routes to a caller with a wrong base URL", async () => {
    const { url } = await spawnServer(
      docExample("docs/reference/server.md", "serve --port").trim().split(" ").slice(2),
    );
    const { status, body } = await send(`${url}/v1/v1/systemone`, BODIES.systemone);
    expect([status, body.detail.message]).toEqual([404, expect.stringContaining("POST /v1/systemone")]);
    expect(await send(`${url}/v1/decisions`)).toMatchObject({ status: 405, headers: { allow: "POST" } });
  });

  it.each([
    [["--host", "0.0.0.0"], 2, "needs a token"],
    [["--host", ""], 2, "needs a token"],
    [["--host", "0.0.0.0", "--token", ""], 2, "a token is empty"],
    [["--port", "99999"], 2, "0 to 65535"],
    [["--offer", "local"], 2, "NAME=SPEC"],
    [["--offer", "a=local", "--offer", "a=local"], 2, "a name of its own"],
    [["--offer", "a=missing.sayso.json"], 1, "missing.sayso.json"],
  ])("refuses %j", async (args, code, message) => {
    const env = { SAYSO_TOKEN: "" };
    expect(await sayso(["serve", ...args], { env })).toEqual({
      code,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });

  it("says when the port is in use", async () => {
    const { code, stderr } = await sayso(["serve", "--port", new URL((await testServer()).url).port]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("the port is in use")]);
  });
});
