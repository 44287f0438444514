import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { scratchFolder } from "../../../test/run.js";
import { NUDGE_TEXT } from "../../nudge/wording.js";
import { commandCodeModel } from "../../resolve/hosted.js";
import { eagerJudge, REPLY, REQUEST, writeSettings } from "../fixtures/stops.js";
import mod from "./mod.js";

// The real model, but for its default address, which no test may reach.
vi.mock("../../resolve/hosted.js", async (original) => {
  const real = await original();
  return {
    ...real,
    commandCodeModel: vi.fn((options) =>
      real.commandCodeModel({ ...options, apiRoot: options.apiRoot ?? judge.fake.url }),
    ),
  };
});

const judge = eagerJudge();
let home = "";
beforeEach(() => {
  home = scratchFolder();
  vi.stubEnv("HOME", home);
  vi.mocked(commandCodeModel).mockClear();
});
afterEach(() => vi.unstubAllEnvs());

const message = (role, source, block, meta = {}) => ({
  role,
  content: [typeof block === "string" ? { type: "text", text: block } : block],
  meta: { source, messageId: randomUUID(), ...meta },
});
const call = (name, input = {}) => message("assistant", "model", { type: "tool_use", name, input });

function load(options = {}) {
  const host = { notices: [], flags: [], hooks: {}, tools: {}, commands: {}, listeners: {} };
  host.state = { sessionId: randomUUID(), messages: [message("user", "user", REQUEST)] };
  mod({
    cwd: scratchFolder(),
    ui: { notify: (line) => host.notices.push(line) },
    addFlag: (name) => host.flags.push(name),
    getFlag: (name) => options[name.replace("jev-nudge-", "")],
    on: (event, listener) => Object.assign(host.listeners, { [event]: listener }),
    hooks: (hooks) => Object.assign(host.hooks, hooks),
    addTool: (tool) => Object.assign(host.tools, { [tool.schema.name]: tool }),
    addCommand: (command) => Object.assign(host.commands, { [command.name]: command }),
  });
  host.stop = async (reply = REPLY, context = {}) => {
    host.state.messages.push(message("assistant", "model", reply));
    const answer = await host.hooks.onStop({ state: host.state, lastAssistantText: reply }, context);
    if (answer) host.state.messages.push(message("user", "stop_hook", answer.reason, { isAutomated: true }));
    return answer;
  };
  host.nudges = async (...between) => {
    let count = 0;
    while (count < 20 && (await host.stop(`Step ${host.state.messages.length}.`))) {
      host.state.messages.push(...between.map((make) => make()));
      count++;
    }
    return count;
  };
  return host;
}

function writeInHome(name, content) {
  mkdirSync(join(home, ".commandcode"), { recursive: true });
  writeFileSync(join(home, ".commandcode", name), JSON.stringify(content));
}

describe("the nudge", () => {
  it("continues the run, and shows one line", async () => {
    const host = load();
    expect(await host.stop()).toEqual({ continue: true, reason: NUDGE_TEXT });
    expect(host.notices).toEqual(["nudge 1: unfinished work found (78%), continuing"]);
    expect(host.flags).toEqual(["threshold", "max", "verbose", "base-url", "model"].map((name) => `jev-nudge-${name}`));
  });

  it("asks Jev at Command Code, on the key of cmd login, until nudge.model names a judge", async () => {
    writeSettings({ decisions: judge.settings.decisions });
    writeInHome("auth.json", { apiKey: "from-login" });
    await load().stop();
    expect(commandCodeModel).toHaveBeenCalledWith({ apiRoot: undefined, model: undefined });
    expect(judge.fake.requests).toMatchObject([
      {
        path: "/provider/v1/systemone",
        headers: { authorization: "Bearer from-login" },
        body: { model: "typesafe/jev" },
      },
    ]);
  });

  it("asks the judge of sayso's settings, unless a flag names another", async () => {
    await load().stop();
    await load({ "base-url": `${judge.fake.url}/`, model: "vendor/other" }).stop();
    await load({ model: "local" }).stop();
    expect(judge.fake.requests.map(({ path, body, headers }) => [path, body.model, headers.authorization])).toEqual([
      ["/v1/systemone", "judge", undefined],
      ["/provider/v1/systemone", "vendor/other", undefined],
    ]);
  });

  it("takes a threshold, and shows a skipped nudge only when verbose", async () => {
    const [quiet, verbose] = [load({ threshold: "0.8" }), load({ threshold: ".8", verbose: true })];
    expect([await quiet.stop(), await verbose.stop()]).toEqual([undefined, undefined]);
    expect([quiet.notices, verbose.notices]).toEqual([[], ["nudge skipped: no unfinished work found (22%)"]]);
  });

  it.each([
    ["0", 0],
    ["3", 3],
    ["50", 8],
    [undefined, 8],
  ])("with a jev-nudge-max of %j gives %i nudges in each run, and asks no more often", async (max, count) => {
    const host = load({ max });
    expect(await host.nudges()).toBe(count);
    host.state.messages.push(message("user", "user", "And the fourth."));
    expect(await host.nudges()).toBe(count);
    expect(judge.asked).toHaveLength(2 * count);
  });

  it.each([{ threshold: "50" }, { threshold: "high" }, { max: "-1" }])(
    "stops and names the flag on %j",
    async (options) => {
      const host = load(options);
      expect(await host.stop()).toBeUndefined();
      expect(host.notices).toEqual([
        expect.stringMatching(`^nudge skipped: jev-nudge-${Object.keys(options)} is .*Give`),
      ]);
    },
  );

  it("takes the host's own follow-ups, wake-ups and summaries neither for the request nor for a new turn", async () => {
    const count = await load().nudges(
      () => message("user", "followup", "Go on."),
      () => message("user", "user", "Monitor exited", { isAutomated: true, isMeta: true }),
      () => message("user", undefined, "Summary so far", { isSummary: true }),
    );
    expect(count).toBe(8);
    expect(judge.asked.at(-1).request).toBe(REQUEST);
  });

  it("holds off in plan mode, whether the session starts in it or changes to it", async () => {
    writeInHome("settings.json", { permissions: { defaultMode: "plan" } });
    const host = load();
    expect(await host.stop()).toBeUndefined();
    host.listeners.permission_mode_changed({ mode: "default" });
    expect(await host.stop()).toEqual({ continue: true, reason: NUDGE_TEXT });
    host.listeners.permission_mode_changed({ mode: "plan" });
    expect(await host.stop()).toBeUndefined();
  });

  it("holds off until the agent has collected its background job", async () => {
    const host = load();
    host.state.messages.push(call("shell_command", { run_in_background: true }));
    expect(await host.stop()).toBeUndefined();
    host.state.messages.push(call("shell_output"));
    expect(await host.stop()).toEqual({ continue: true, reason: NUDGE_TEXT });
  });

  it("drops the nudge when the user interrupts the judge, and is then quiet", async () => {
    const [host, escapeKey] = [load(), new AbortController()];
    judge.meanwhile = () => escapeKey.abort();
    expect(await host.stop(REPLY, { signal: escapeKey.signal })).toBeUndefined();
    expect(await host.stop("More.")).toBeUndefined();
    expect([judge.asked.length, host.notices]).toEqual([1, []]);
  });
});

describe("the tools", () => {
  const input = {
    input: "Help!",
    questions: [{ type: "predicate", instructions: "Is it urgent?" }],
    background: false,
  };
  async function submit(host) {
    host.hooks.appendSystemPrompt({ state: host.state });
    return JSON.parse((await host.tools.decisions_submit.run({ input })).content[0].text);
  }
  const decisions = (host, args) => host.commands.decisions.handler({ args }).message;

  it("are named in one line, and have the `required` list that the host needs", () => {
    const host = load();
    expect(host.hooks.appendSystemPrompt({ state: host.state })).toMatch(/^.*decisions_submit.*decisions_status.*$/);
    expect(Object.values(host.tools).map(({ schema }) => schema.input_schema.required)).toEqual([
      ["input", "questions"],
      [],
    ]);
  });

  it("ask the configured model, or else the mod's own", async () => {
    const host = load({ "base-url": judge.fake.url });
    await submit(host);
    writeSettings({});
    expect(await submit(host)).toMatchObject({ status: "completed" });
    expect(judge.fake.requests.map(({ body }) => body.model)).toEqual(["judge", "typesafe/jev"]);
  });

  it("keep a job to its session", async () => {
    const host = load();
    const { job_id } = await submit(host);
    const status = () => host.tools.decisions_status.run({ input: { job_id } });
    expect(await status()).toMatchObject({ ok: true });
    host.hooks.appendSystemPrompt({ state: { sessionId: "another", messages: [] } });
    expect(await status()).toEqual({ ok: false, error: expect.stringContaining("unknown job") });
  });

  it("are shown by /decisions, until the session ends", async () => {
    const host = load();
    const { job_id } = await submit(host);
    expect(decisions(host, "")).toContain(job_id);
    expect(decisions(host, ` ${job_id} `)).toContain("Is it urgent?");
    expect(decisions(host, "help")).toContain("/decisions JOB_ID");
    host.listeners.session_shutdown();
    expect(decisions(host, undefined)).not.toContain(job_id);
    expect(await submit(host)).toMatchObject({ status: "completed" });
  });
});
