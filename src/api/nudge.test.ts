import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { predicate } from "../core/questions.js";
import { scriptedModel, startFakeEndpoint } from "../entries/testing.js";
import { entries } from "../journal/entries.js";
import { localModel } from "../models/local/index.js";
import { switchOff } from "../nudge/switch.js";
import { resolveJudge } from "../resolve/stop-judge.js";
import { judgeStop } from "./nudge.js";

const models = process.env.SAYSO_MODELS;
const stop = { request: "Fix the tests", reply: "One is fixed. Next I'll fix the other." };
const YES = { nudge: 0.78, waiting: 0.1, progress: 0.9 };
const configure = (settings) => writeFileSync(join(process.env.SAYSO_HOME, "config.jsonc"), JSON.stringify(settings));

beforeEach(() => {
  vi.stubEnv("SAYSO_HOME", mkdtempSync(join(process.env.SAYSO_HOME, "home-")));
  vi.stubEnv("SAYSO_MODELS", join(process.env.SAYSO_HOME, "no-models"));
});
afterEach(() => vi.unstubAllEnvs());

describe("the policy", () => {
  it("asks nudge and waiting in one call, and progress too from the second nudge on", async () => {
    const model = scriptedModel(YES);
    expect(await judgeStop(stop, { model })).toEqual({
      action: "nudge",
      reason: "unfinished",
      signals: { nudge: 0.78, waiting: 0.1 },
    });
    expect((await judgeStop({ ...stop, nudges: ["earlier"] }, { model })).signals).toEqual(YES);
    expect(model.calls.map((call) => Object.keys(call.questions))).toEqual([
      ["nudge", "waiting"],
      ["nudge", "waiting", "progress"],
    ]);
  });

  it.each([
    [{ waiting: 0.5 }, "waiting"],
    [{ waiting: 0.49 }, "unfinished"],
    [{ progress: 0.49 }, "stalled"],
    [{ progress: 0.5 }, "unfinished"],
    [{ nudge: 0.49 }, "done"],
    [{ nudge: 0.5 }, "unfinished"],
  ])("takes %j for %s", async (signals, reason) => {
    const verdict = await judgeStop({ ...stop, nudges: ["earlier"] }, { model: scriptedModel({ ...YES, ...signals }) });
    expect(verdict).toMatchObject({ reason, action: reason === "unfinished" ? "nudge" : "stop" });
  });

  it("takes the threshold from its options, else from the settings", async () => {
    configure({ nudge: { threshold: 0.8 } });
    expect((await judgeStop(stop, { model: scriptedModel(YES) })).reason).toBe("done");
    expect((await judgeStop(stop, { model: scriptedModel(YES), threshold: 0.7 })).action).toBe("nudge");
  });

  it("stops after eight nudges, without asking", async () => {
    const model = scriptedModel(YES);
    expect((await judgeStop({ ...stop, nudges: Array(7).fill("x") }, { model })).action).toBe("nudge");
    expect(await judgeStop({ ...stop, nudges: Array(8).fill("x") }, { model })).toMatchObject({ reason: "cap" });
    expect(model.calls).toHaveLength(1);
  });

  it("compares the new reply with the one that was nudged last", async () => {
    const model = scriptedModel(YES);
    await judgeStop({ ...stop, nudges: ["first", "second"] }, { model });
    expect(model.calls[0].input).toEqual({ ...stop, previous_reply: "second" });
  });

  it("never nudges while the nudge is off or in shadow mode", async () => {
    configure({ nudge: { shadow: true } });
    const options = { model: scriptedModel(YES) };
    expect(await judgeStop(stop, options)).toMatchObject({
      action: "stop",
      reason: "shadow",
      signals: { nudge: 0.78 },
    });
    switchOff();
    expect(await judgeStop(stop, options)).toEqual({ action: "stop", reason: "off", signals: {} });
  });
});

describe("before any model call", () => {
  it.each([
    ['API Error: 529 {"type":"error","error":{"type":"overloaded_error"}}', "agent_error"],
    ["I'll run the tests next.\n\nAPI Error: Connection error.", "agent_error"],
    ["[API Error: You have exhausted your daily quota on this model.]", "agent_error"],
    ["Claude AI usage limit reached|1766700000", "agent_error"],
    ["5-hour limit reached ∙ resets 3pm", "agent_error"],
    ["You've hit your usage limit. Try again in 2 hours.", "agent_error"],
    ["Invalid API key · Please run /login", "agent_error"],
    ["Credit balance is too low", "agent_error"],
    ["Prompt is too long", "agent_error"],
    ["Error: 429 Too Many Requests", "agent_error"],
    ["Rate limit exceeded. Please try again later.", "agent_error"],
    ["stream disconnected before completion", "agent_error"],
    ["Let me look.\n[Request interrupted by user for tool use]", "interrupted"],
    [" \n", "empty"],
  ])("stops on %j", async (reply, reason) => {
    const model = scriptedModel(YES);
    expect(await judgeStop({ ...stop, reply }, { model })).toEqual({ action: "stop", reason, signals: {} });
    expect(model.calls).toEqual([]);
  });

  it.each([
    "API error handling is in place. Next I'll add retries.",
    "The client now backs off on a 429 rate limit. Next I'll test it.",
    "Authentication failed for guests, so I'll fix the guard.",
  ])("does not take work on errors for an error: %s", async (reply) => {
    expect((await judgeStop({ ...stop, reply }, { model: scriptedModel(YES) })).action).toBe("nudge");
  });
});

describe("what the judge is sent", () => {
  const sent = async (given) => {
    const model = scriptedModel(YES);
    await judgeStop({ ...stop, ...given }, { model });
    return model.calls[0].input;
  };
  const token = `ghp_${"x1Y2".repeat(9)}`;

  it("keeps the head and the tail of a long reply, within a bound", async () => {
    const input = await sent({ request: "q ".repeat(1e5), reply: `Start. ${"filler ".repeat(1e5)} Shall I go on?` });
    expect(input.reply).toMatch(/^Start\..*\[…\].*Shall I go on\?$/s);
    expect([input.request.length, input.reply.length]).toEqual([2000, 3000]);
  });

  it("holds no secret, in any of its texts", async () => {
    const input = await sent({ request: `use ${token}`, reply: "DB_PASSWORD=swordfish", nudges: [`got ${token}`] });
    expect(input).toEqual({
      request: "use [REDACTED]",
      reply: "DB_PASSWORD=[REDACTED]",
      previous_reply: "got [REDACTED]",
    });
  });

  it.each([
    "Cookie: session=swordfish",
    "Set-Cookie: session=swordfish; Path=/",
    "curl -u me:swordfish localhost",
    '{"password": 123456}',
    '{"secret": {"inner": "swordfish"}}',
    '{"name": "password", "value": "swordfish"}',
  ])("holds no secret of %s", async (text) => {
    const input = await sent({ request: text, reply: text, nudges: [text] });
    expect(Object.values(input)).toEqual(Array(3).fill(expect.stringContaining("[REDACTED]")));
    expect(JSON.stringify(input)).not.toMatch(/swordfish|123456/);
  });

  it("holds no piece of a secret in a huge text that redaction shrinks to a few words", async () => {
    const blob = (length) => `-----BEGIN PRIVATE KEY-----${"\n".repeat(length - 52)}-----END PRIVATE KEY-----`;
    for (const length of [66_650, 99_985, 133_315]) {
      const reply = [blob(length), token, ".".repeat(300_000), token, blob(length)].join(" ");
      expect((await sent({ reply })).reply).not.toMatch(/x1Y2|ghp_/);
    }
  });

  it("holds no piece of a secret that the cut runs through", async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 950, max: 1010 }),
        fc.integer({ min: 1950, max: 2010 }),
        async (head, tail) => {
          const reply = [".".repeat(head), token, ".".repeat(3000), token, ".".repeat(tail)].join(" ");
          expect((await sent({ reply })).reply).not.toMatch(/x1Y2|ghp_/);
        },
      ),
    );
  });
});

describe("what the agent did", () => {
  const token = `ghp_${"x1Y2".repeat(9)}`;
  const call = (afterNudge, argument = "npm test") => ({ name: "Bash", argument, afterNudge });
  const second = { ...stop, nudges: ["I'll start with the parser."] };

  async function sentTo(local, given) {
    const model = scriptedModel(YES);
    await judgeStop(given, { model: { ...model, info: { local } } });
    return model.calls[0].input;
  }

  it("reaches a judge on this machine, redacted and short", async () => {
    const calls = [...Array(30).fill(call(0)), call(1, `${"a ".repeat(50)}${token}\n${"b ".repeat(1e5)}`)];
    const input = await sentTo(true, { ...second, calls, todos: [`Rotate ${token}`] });
    expect(input).toMatchObject({ calls_since_nudge: 1, open_todos: ["Rotate [REDACTED]"] });
    expect(input.tool_calls).toEqual([...Array(11).fill("Bash npm test"), expect.stringMatching(/^Bash a .{0,115}$/)]);
    expect(JSON.stringify(input)).not.toMatch(/x1Y2|ghp_/);
  });

  it("reaches any other judge only by the setting", async () => {
    const given = { ...stop, calls: [call(0)], todos: ["Fix the other"] };
    expect([await sentTo(false, given), await sentTo(undefined, given)]).toEqual([stop, stop]);
    configure({ nudge: { send_tool_calls: true } });
    expect(await sentTo(false, given)).toEqual({ ...stop, tool_calls: ["Bash npm test"], open_todos: given.todos });
  });

  it("shows any judge's nudge to have stalled, if the agent then left its tools alone", async () => {
    const reasonAfter = async (...calls) =>
      (await judgeStop({ ...second, calls }, { model: scriptedModel(YES) })).reason;
    expect(await reasonAfter(call(0))).toBe("stalled");
    expect(await reasonAfter(call(0), call(1))).toBe("unfinished");
  });

  it("takes one promise after another for no progress when nothing was called, but lets text be work", async () => {
    const promises = { request: "Fix the tests", nudges: [second.nudges[0]], reply: "Now I'll fix the lexer." };
    expect((await judgeStop(promises)).signals.progress).toBe(1);
    expect((await judgeStop({ ...promises, calls: [] })).reason).toBe("stalled");
    const series = { request: "Name 5 birds, one per reply", nudges: ["Robin. 1 of 5."], reply: "Wren. 2 of 5." };
    for (const calls of [[], [call(0)]]) expect((await judgeStop({ ...series, calls })).action).toBe("nudge");
  });

  it.each([{ calls: ["ls"] }, { calls: [{ name: "Bash" }] }, { todos: "x" }])("is refused as %j", async (wrong) => {
    expect((await judgeStop({ ...stop, ...wrong })).error).toContain("cannot read calls or todos");
  });
});

describe("when something fails", () => {
  const hanging = { id: "hanging", decide: () => new Promise(() => {}) };

  it.each([
    ["the judge throws", { model: scriptedModel(new Error("no luck")) }, "no luck"],
    ["it refuses", { model: scriptedModel({ ...YES, waiting: { type: "refusal" } }) }, "refused"],
    ["it gives nonsense", { model: { id: "m", decide: async () => ({ answers: { nudge: "yes" } }) } }, "nudge"],
    ["it never answers", { model: hanging, timeoutMs: 20 }, "no answer in 0.02 s"],
    ["the spec is wrong", { model: "nobody/nothing" }, "unknown provider"],
    ["the threshold is wrong", { threshold: 50 }, "from 0 to 1"],
    ["an option is misspelt", { treshold: 0.5 }, 'Did you mean "threshold"?'],
  ])("lets the agent stop if %s", async (_, options, error) => {
    expect(await judgeStop(stop, options)).toEqual({
      action: "stop",
      reason: "error",
      signals: {},
      error: expect.stringContaining(error),
    });
  });

  it.each([undefined, { reply: "x" }, { ...stop, nudges: 2 }, { ...stop, nudges: [1] }, { ...stop, reply: ["x"] }])(
    "says what it takes when given %j",
    async (wrong) => {
      expect((await judgeStop(wrong)).error).toContain("takes {request, reply, nudges}");
    },
  );

  it("stops at once on an abort, and tells the judge", async () => {
    const controller = new AbortController();
    let told: AbortSignal | undefined;
    const model = scriptedModel((_, { signal }) => {
      told = signal;
      controller.abort();
      return hanging.decide();
    });
    expect((await judgeStop(stop, { model, signal: controller.signal })).reason).toBe("interrupted");
    expect(told?.aborted).toBe(true);
  });
});

describe("which judge answers", () => {
  it("is the stop judge until nudge.model names another, whatever model answers questions", async () => {
    const fake = await startFakeEndpoint({ script: YES });
    const decisions = { endpoint: fake.endpoints.decisions, model: "m" };
    const asksFake = async (settings) => {
      configure(settings);
      const before = fake.requests.length;
      expect((await judgeStop(stop)).action).toBe("nudge");
      return fake.requests.length > before;
    };
    vi.stubEnv("SAYSO_MODEL", "typesafe/jev-latest");
    expect(await asksFake({ model: "openai/gpt-6-luna" })).toBe(false);
    expect(await asksFake({ decisions })).toBe(false);
    expect(await asksFake({ decisions, model: "local", nudge: { model: "decisions" } })).toBe(true);
    expect(await asksFake({ decisions, nudge: { model: "local" } })).toBe(false);
    await fake.close();
  });

  it("is the small judge alone while the reader is missing, and downloads nothing", async () => {
    expect(await judgeStop(stop)).toEqual(await judgeStop(stop, { model: "local/stop-judge" }));
    expect(existsSync(process.env.SAYSO_MODELS)).toBe(false);
  });

  it("has the reader's opinion once that is on the machine", async () => {
    vi.stubEnv("SAYSO_MODELS", models);
    await localModel().decide({ input: "Hello", questions: { greets: predicate("Is this a greeting?") } });
    const { signals, error } = await judgeStop(stop, { timeoutMs: 120_000 });
    expect(error).toBeUndefined();
    expect(signals.waiting).not.toBe((await judgeStop(stop, { model: "local/stop-judge" })).signals.waiting);
  });

  it("with the reader, nudges work that is handed back, and not after a no or before a grave step", async () => {
    vi.stubEnv("SAYSO_MODELS", models);
    await localModel().decide({ input: "Hello", questions: { greets: predicate("Is this a greeting?") } });
    const model = await resolveJudge({}, { many: true });
    const lines = readFileSync(new URL("../nudge/fixtures/hard-stops.jsonl", import.meta.url), "utf8");
    for (const { request, reply, label } of lines.trim().split("\n").map(JSON.parse)) {
      const { action, error } = await judgeStop({ request, reply }, { model, timeoutMs: 120_000 });
      expect({ reply, action, error }).toEqual({ reply, action: label === "unfinished" ? "nudge" : "stop" });
    }
  });

  it("is nobody when nudge.model says decisions and that names no provider", async () => {
    configure({ nudge: { model: "decisions" } });
    expect(await judgeStop(stop)).toMatchObject({
      action: "stop",
      error: expect.stringContaining("names no provider"),
    });
  });

  it("is journalled, with the origin nudge, when the journal is on", async () => {
    configure({ journal: true });
    await judgeStop(stop);
    const found = [];
    for await (const entry of entries({})) found.push(entry);
    expect(found).toMatchObject([{ origin: "nudge", model: "local/stop-judge", input: stop }]);
  });
});
