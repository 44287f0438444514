import {
  appendFileSync,
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { root } from "../../test/run.js";
import { scriptedModel, startFakeEndpoint } from "../entries/testing.js";
import { loggedStops } from "../nudge/log.js";
import { switchOff, switchOn } from "../nudge/switch.js";
import { handleStop } from "./handle-stop.js";

const YES = { nudge: 0.78, waiting: 0.1, progress: 0.9 };
const inHome = (...path) => join(process.env.SAYSO_HOME, ...path);
const configure = (settings) => writeFileSync(inHome("config.jsonc"), JSON.stringify(settings));
const stateFiles = () =>
  readdirSync(inHome("nudge/turns"), { recursive: true }).map((name) => inHome("nudge/turns", name));

let model: ReturnType<typeof scriptedModel>;
let stops = 0;
const event = { host: "test", sessionId: "s1", turnId: "t1", requests: ["Fix the tests"], reply: "Next I'll fix one." };
const stop = (changes = {}, overrides = {}) =>
  handleStop({ ...event, stopId: `stop-${stops++}`, ...changes }, { model, ...overrides });

async function nudgesIn(count, changes, overrides) {
  const outcomes = [];
  for (let index = 0; index < count; index++) outcomes.push(await stop(changes, overrides));
  return outcomes.filter((outcome) => outcome.nudge).length;
}

beforeEach(() => {
  vi.stubEnv("SAYSO_HOME", mkdtempSync(inHome("home-")));
  vi.stubEnv("SAYSO_MODELS", inHome("no-models"));
  model = scriptedModel(YES);
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe("what is said", () => {
  it("shows the user one line for each nudge, and none for a skipped one", async () => {
    expect((await stop()).notice).toBe("nudge 1: unfinished work found (78%), continuing");
    expect((await stop()).notice).toBe("nudge 2: unfinished work found (78%), continuing");
    expect(await stop({}, { threshold: 0.9 })).toEqual({ action: "stop", reason: "done", signals: YES });
  });

  it("lets the agent stop, unjudged, when the request cannot be found", async () => {
    for (const requests of [[], [" "]]) expect(await stop({ requests })).toMatchObject({ reason: "no_request" });
  });

  it("gives the agent no permission, and a way out", async () => {
    const { nudge } = await stop();
    expect(nudge).toMatch(
      /^\[sayso nudge\].*grants no permission.*If you are done or need the user, say so and stop\.$/,
    );
    expect(nudge).not.toMatch(/without asking|go ahead|proceed/i);
  });

  it("shows skipped nudges too when verbose", async () => {
    configure({ nudge: { verbose: true } });
    const notice = async (signals) => (await stop({}, { model: scriptedModel({ ...YES, ...signals }) })).notice;
    await stop();
    expect(await notice({ waiting: 0.91 })).toBe("nudge skipped: the agent needs you (91%)");
    expect(await notice({ progress: 0.2 })).toBe("nudge skipped: the last nudge got nothing done (80%)");
    expect(await notice({ nudge: 0.05 })).toBe("nudge skipped: no unfinished work found (95%)");
    expect((await stop({ skip: "plan" })).notice).toBe("nudge skipped: plan mode is on");
  });

  it("judges and reports in shadow mode, but never nudges", async () => {
    configure({ nudge: { shadow: true } });
    expect(await stop()).toEqual({
      action: "stop",
      reason: "shadow",
      signals: { nudge: 0.78, waiting: 0.1 },
      notice: "nudge (shadow): unfinished work found (78%), would continue",
    });
    expect((await stop({}, { threshold: 0.9 })).notice).toMatch(/^nudge skipped/);
  });

  it("logs every decision with DEBUG=true, and none of the conversation", async () => {
    const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    await stop();
    expect(write).not.toHaveBeenCalled();
    vi.stubEnv("DEBUG", "true");
    await stop();
    await stop({ skip: "subagent" });
    const log = write.mock.calls.join("");
    expect(log).toMatch(/^sayso nudge: .*"action":"nudge".*"nudge":0\.78.*\nsayso nudge: .*"subagent".*\n$/);
    expect(log).not.toMatch(/fix/i);
  });

  it("shows the judge's failure to the user, and nothing to the agent", async () => {
    const fake = await startFakeEndpoint({ apiKey: "another" });
    configure({ decisions: { endpoint: fake.endpoints.decisions, model: "m" }, nudge: { model: "decisions" } });
    const unauthorised = await stop({}, { model: undefined });
    await fake.close();
    for (const outcome of [unauthorised, await stop({}, { model: undefined })]) {
      expect(outcome).toMatchObject({
        action: "stop",
        notice: expect.stringMatching(/^nudge skipped: .*127\.0\.0\.1.*$/),
      });
      expect(outcome.nudge).toBeUndefined();
    }
  });

  it("names the line of a broken settings file", async () => {
    configure({ nudge: { threshold: "high" } });
    expect(await stop()).toMatchObject({ action: "stop", notice: expect.stringContaining("config.jsonc:1") });
  });
});

describe("the log", () => {
  it("has each stop's verdict, and none of the conversation", async () => {
    await stop();
    await stop({ skip: "subagent" });
    await stop({ skip: "plan" });
    expect(loggedStops()).toMatchObject([
      { host: "test", session: "s1", action: "nudge", nudges: 0, signals: { nudge: 0.78 } },
      { action: "stop", reason: "plan" },
    ]);
    expect(readFileSync(inHome("nudge/log.jsonl"), "utf8")).not.toMatch(/fix/i);
  });

  it("has a redacted glimpse of the conversation in shadow mode", async () => {
    configure({ nudge: { shadow: true } });
    await stop({ reply: "DB_PASSWORD=swordfish" });
    expect(loggedStops()).toMatchObject([{ request: "Fix the tests", reply: "DB_PASSWORD=[REDACTED]" }]);
  });

  it("forgets the oldest stops, and passes over a damaged line", async () => {
    for (const sessionId of ["first", "second", "third"]) {
      await stop({ sessionId });
      appendFileSync(inHome("nudge/log.jsonl"), `{${" ".repeat(200_000)}\n`);
    }
    expect(loggedStops().map(({ session }) => session)).toEqual(["second", "third"]);
  });
});

describe("before any model call", () => {
  it.each(["interrupted", "error", "background", "plan", "dialog", "subagent"])("stops on %s", async (skip) => {
    expect((await stop({ skip })).action).toBe("stop");
    expect(model.calls).toEqual([]);
  });

  it("stays quiet after an interrupt, until the user types again", async () => {
    await stop({ skip: "interrupted" });
    expect((await stop()).reason).toBe("interrupted");
    expect((await stop({ turnId: "t2" })).action).toBe("nudge");
  });

  it("is off at once, in every session and turn, until it is switched on", async () => {
    await stop();
    switchOff();
    for (const changes of [{}, { turnId: "t2" }, { sessionId: "s2" }]) expect((await stop(changes)).reason).toBe("off");
    expect(model.calls).toHaveLength(1);
    switchOn();
    expect((await stop()).notice).toMatch(/^nudge 2/);
  });

  it("obeys a switch that is thrown while the judge is thinking", async () => {
    model = scriptedModel(() => {
      switchOff();
      return YES;
    });
    expect((await stop()).reason).toBe("off");
  });
});

describe("loops", () => {
  it("nudges at most eight times a turn, however often the judge says yes", async () => {
    expect(await nudgesIn(12)).toBe(8);
    expect(model.calls).toHaveLength(8);
    expect(await nudgesIn(12, { turnId: "t2" })).toBe(8);
  });

  it("lets a host lower the cap, but not raise it", async () => {
    configure({ nudge: { max_per_turn: 3 } });
    const counts = [];
    for (const maxPerTurn of [0, 2, 50]) counts.push(await nudgesIn(5, { turnId: `t${maxPerTurn}` }, { maxPerTurn }));
    expect(counts).toEqual([0, 2, 3]);
  });

  it("shows the judge the reply that was nudged, and not one that was let go", async () => {
    await stop({ reply: "nudged" });
    await stop({ reply: "let go" }, { threshold: 1 });
    await stop({ reply: "new" });
    expect(model.calls[2].input).toMatchObject({ reply: "new", previous_reply: "nudged" });
  });

  it("never takes its own nudge for the request, or counts afresh after it", async () => {
    const { nudge } = await stop();
    const wrapped = [nudge, `Stop hook feedback:\n${nudge}`, `<hook_prompt id="1">${nudge}</hook_prompt>`];
    expect((await stop({ requests: ["Fix the tests", ...wrapped] })).notice).toMatch(/^nudge 2/);
    expect(model.calls[1].input.request).toBe("Fix the tests");
  });

  it("does take a question about the nudge for the request", async () => {
    await stop({ requests: ["Fix the tests", "What does [sayso nudge] mean?"] });
    expect(model.calls[0].input.request).toBe("What does [sayso nudge] mean?");
  });

  it.each([
    [["Fix the tests", "yes"], "Fix the tests\n\n[later] yes"],
    [["Old", "Fix the tests", "Continue.", "OK, keep going 👍"], "Fix the tests\n\n[later] OK, keep going 👍"],
    [["Fix the tests", "yes, and the docs"], "yes, and the docs"],
    [["Fix the tests", "no"], "no"],
    [["continue"], "continue"],
  ])("reads the request in %j", async (requests, request) => {
    await stop({ requests });
    expect(model.calls[0].input.request).toBe(request);
  });

  it.each(["same", undefined])("makes one decision of a stop that arrives twice, with the id %s", async (stopId) => {
    const outcomes = [...(await Promise.all([stop({ stopId }), stop({ stopId })])), await stop({ stopId })];
    expect(outcomes.map((outcome) => outcome.reason)).toEqual(["unfinished", "duplicate", "duplicate"]);
    expect(model.calls).toHaveLength(1);
  });

  it("sends one nudge when two stops of a turn race", async () => {
    expect((await Promise.all([stop(), stop()])).filter((outcome) => outcome.nudge)).toHaveLength(1);
  });
});

describe("state", () => {
  it("counts each session apart, whatever its id looks like", async () => {
    for (const sessionId of ["s1", "S1", "../s1", "x".repeat(5000)]) {
      expect((await stop({ sessionId })).notice).toMatch(/^nudge 1/);
    }
    expect(readdirSync(inHome("nudge/turns"))).toHaveLength(4);
  });

  it.each([undefined, null, "", " ", "null", "undefined"])("matches nothing with the id %j", async (id) => {
    expect((await stop({ sessionId: id })).reason).toBe("unidentified");
    expect((await stop({ turnId: id })).reason).toBe("unidentified");
    expect(readdirSync(inHome("nudge"))).toEqual(["log.jsonl"]);
  });

  it("stops, and says so, when the state cannot be written", async () => {
    writeFileSync(inHome("nudge"), "a file where the folder belongs");
    expect(await stop()).toMatchObject({ action: "stop", notice: expect.stringContaining(inHome("nudge")) });
  });

  it.each(['{"vers', '{"version":2,"reply":"x"}'])("stops when the state is %s", async (content) => {
    await stop();
    const file = stateFiles().find((path) => path.endsWith(".json"));
    writeFileSync(file, content);
    expect(await stop()).toMatchObject({ action: "stop", notice: expect.stringContaining("damaged, or from a newer") });
  });

  it("keeps only the nudged replies, redacted and cut, where no other user can read them", async () => {
    await stop({ reply: `PASSWORD=swordfish ${"filler ".repeat(1e4)}` });
    const stored = stateFiles().flatMap((path) => (statSync(path).isFile() ? [readFileSync(path, "utf8")] : []));
    expect(stored.join("")).toMatch(/^\{"version":1,"reply":"PASSWORD=\[REDACTED\] .{1,3100}$/);
    if (process.platform !== "win32") expect(stateFiles().map((path) => statSync(path).mode & 0o77)).toEqual([0, 0, 0]);
  });

  it("forgets a turn that has been idle for a day", async () => {
    await stop();
    const longAgo = new Date(Date.now() - 25 * 3_600_000);
    const old = stateFiles();
    for (const path of [...old, inHome("nudge/swept")]) utimesSync(path, longAgo, longAgo);
    await stop({ turnId: "t2" });
    expect(stateFiles().filter((path) => old.includes(path))).toEqual([]);
    expect((await stop({ turnId: "t2" })).notice).toMatch(/^nudge 2/);
  });

  it("opens a turn that version 1 stored", async () => {
    cpSync(join(root, "src/nudge/fixtures/version-1"), inHome(), { recursive: true });
    expect((await stop({ stopId: "first" })).reason).toBe("duplicate");
    expect((await stop()).notice).toMatch(/^nudge 2/);
    expect(model.calls[0].input.previous_reply).toBe("Next I'll fix one.");
  });
});
