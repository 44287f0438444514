import { readFileSync, rmSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { switchOff, switchOn } from "../../nudge/switch.js";
import { NUDGE_TEXT } from "../../nudge/wording.js";
import {
  claudeRow,
  codexItem,
  codexStart,
  copilotRow,
  eagerJudge,
  geminiRow,
  REPLY,
  REQUEST,
  SESSIONS,
  writeSettings,
} from "../fixtures/stops.js";
import { answerHook } from "./answer-hook.js";

const judge = eagerJudge();
const NOTICE = "nudge 1: unfinished work found (78%), continuing";

const hook = async (payload) => JSON.parse((await answerHook(JSON.stringify(payload))) || "null");
const nudgeIn = (answer) => answer?.reason ?? answer?.hookSpecificOutput?.additionalContext;
const begun = (host, mode) => SESSIONS[host]().user(REQUEST, mode).agent(REPLY);

/** Lets the agent go on for as long as the hook says, and gives the number of nudges. */
async function nudgesUntilStop(session, between = () => {}) {
  for (let count = 0; count < 20; count++) {
    const nudge = nudgeIn(await hook(session.stop()));
    if (!nudge) return count;
    session.feedback(nudge);
    between(session);
    session.agent(`Step ${session.rows.length} is over.`);
  }
  return Number.POSITIVE_INFINITY;
}

/** Checks that the stop is let be for this reason, and that no judge is paid for it. */
async function expectSkipped(payload, why) {
  writeSettings({ ...judge.settings, nudge: { model: "decisions", verbose: true } });
  const answer = await hook(payload);
  expect(nudgeIn(answer)).toBeUndefined();
  expect(answer?.systemMessage ?? answer?.message).toBe(why && `nudge skipped: ${why}`);
  expect(judge.asked).toEqual([]);
}

it("answers each host in its own dialect, which it tells from the payload", async () => {
  expect(await hook(begun("claude-code").stop())).toEqual({
    hookSpecificOutput: { hookEventName: "Stop", additionalContext: NUDGE_TEXT },
    systemMessage: NOTICE,
  });
  for (const host of ["codex", "gemini-cli"]) {
    expect(await hook(begun(host).stop())).toEqual({ decision: "block", reason: NUDGE_TEXT, systemMessage: NOTICE });
  }
  expect(await hook(begun("copilot-cli").stop())).toEqual({ decision: "block", reason: `${NOTICE}\n${NUDGE_TEXT}` });
});

it("lets the agent stop on a payload that it does not know", async () => {
  const cursor = { hook_event_name: "stop", conversation_id: "c", status: "completed", loop_count: 0 };
  const otherEvent = begun("claude-code").stop({ hook_event_name: "PreToolUse" });
  for (const input of ["", "{", "null", "[]", "{}", JSON.stringify(cursor), JSON.stringify(otherEvent)]) {
    expect(await answerHook(input)).toBe("");
  }
  expect(judge.asked).toEqual([]);
});

it("takes a payload with a byte-order mark", async () => {
  expect(await answerHook(`\uFEFF${JSON.stringify(begun("codex").stop())}\r\n`)).toContain(NOTICE);
});

it("never throws, whatever a member of a payload or a row holds", async () => {
  const hosts = fc.constantFrom("claude-code", "codex", "gemini-cli");
  const member = fc.constantFrom("session_id", "transcript_path", "prompt", "prompt_response", "background_tasks");
  await fc.assert(
    fc.asyncProperty(hosts, member, fc.jsonValue(), async (host, name, value) => {
      const junk = [
        { type: "user", id: "x", message: value, content: value },
        { type: "event_msg", payload: value },
      ];
      const payload = begun(host)
        .add(...junk)
        .stop({ [name]: value });
      expect(await answerHook(JSON.stringify(payload))).toMatch(/^(\{.*\}\n)?$/);
    }),
    { numRuns: 60 },
  );
});

describe.each(Object.keys(SESSIONS))("in %s", (host) => {
  it("judges the user's request, the last reply and the reply that was nudged", async () => {
    const session = SESSIONS[host]().user("An old task.").agent("Done.").user(REQUEST).tool("ok").agent(REPLY);
    await hook(
      session
        .feedback(nudgeIn(await hook(session.stop())))
        .agent("Renamed 2 of 3.")
        .stop(),
    );
    expect(judge.asked).toEqual([
      { request: REQUEST, reply: REPLY },
      { request: REQUEST, reply: "Renamed 2 of 3.", previous_reply: REPLY },
    ]);
  });

  it("goes on while stop_hook_active is true, to 8 nudges, tool calls or not, and starts again when the user types", async () => {
    const session = begun(host);
    expect(await nudgesUntilStop(session, () => session.tool("ok"))).toBe(8);
    expect(judge.asked).toHaveLength(8);
    expect(await nudgesUntilStop(session.user(REQUEST).agent(REPLY))).toBe(8);
  });

  it("takes another hook's feedback neither for the request nor for a new turn", async () => {
    const session = begun(host);
    expect(await nudgesUntilStop(session, () => session.agent("Hm.").feedback("Lint failed. Fix it."))).toBe(8);
    expect(new Set(judge.asked.map(({ request }) => request))).toEqual(new Set([REQUEST]));
  });

  it("carries the earlier request along with a bare go-ahead", async () => {
    await hook(begun(host).user("yes").agent("More?").user("continue").agent("Renamed 2 of 3.").stop());
    expect(judge.asked[0].request).toBe(`${REQUEST}\n\n[later] continue`);
  });

  it("gives one nudge when the same stop arrives twice", async () => {
    const payload = begun(host).stop();
    const answers = [...(await Promise.all([hook(payload), hook(payload)])), await hook(payload)];
    expect(answers.filter(Boolean)).toHaveLength(1);
    expect(judge.asked).toHaveLength(1);
  });

  it("keeps a count for each of two sessions in one folder", async () => {
    const session = begun(host);
    await nudgesUntilStop(session);
    session.state.id = "another session";
    expect(nudgeIn(await hook(session.stop()))).toContain(NUDGE_TEXT);
  });

  it.each([undefined, null, "", "null"])("lets a stop be whose session id is %j", async (id) => {
    await expectSkipped(begun(host).stop({ session_id: id, sessionId: id }), "the stop names no session or turn");
  });

  it("passes over broken lines, and megabytes of tool output on one line", async () => {
    const session = SESSIONS[host]().user(REQUEST).add('{"type":"user","mess', "\0\0\0", "");
    await hook(session.tool("x".repeat(9_000_000)).agent(REPLY).stop());
    expect(judge.asked).toEqual([{ request: REQUEST, reply: REPLY }]);
  });

  it("sends the head and the tail of a long reply", async () => {
    await hook(
      SESSIONS[host]()
        .user(REQUEST)
        .agent(`First. ${"and so on ".repeat(20_000)} Next I will test.`)
        .stop(),
    );
    expect(judge.asked[0].reply).toMatch(/^First\..*Next I will test\.$/s);
    expect(judge.asked[0].reply.length).toBeLessThan(10_000);
  });

  it("stops at once when nudging is switched off", async () => {
    switchOff();
    await expectSkipped(begun(host).stop(), "nudging is off").finally(switchOn);
  });

  it("stops when an error came as the agent's text", async () => {
    const session = SESSIONS[host]().user(REQUEST).agent("API Error: 429 rate limit exceeded");
    await expectSkipped(session.stop(), "the turn ended on an error");
  });

  it("tells the user, and not the agent, when the judge fails", async () => {
    judge.meanwhile = () => Promise.reject(new Error("out of order"));
    const answer = await hook(begun(host).stop());
    expect(Object.values(answer).at(-1)).toMatch(/^nudge skipped: /);
    expect(answer).not.toHaveProperty("decision");
    expect(nudgeIn(answer)).toBeUndefined();
  });
});

describe("when the transcript lags", () => {
  /** The payload of a second stop, whose reply has not been written. `catchUp` writes it. */
  async function lagging(host) {
    const session = begun(host);
    session.feedback(nudgeIn(await hook(session.stop())));
    const before = readFileSync(session.state.path);
    const payload = session.agent("Renamed 2 of 3.").stop();
    writeFileSync(session.state.path, before);
    return { payload, catchUp: () => session.add() };
  }

  it.each(["claude-code", "codex"])("takes the reply from the payload of %s", async (host) => {
    await hook((await lagging(host)).payload);
    expect(judge.asked[1].reply).toBe("Renamed 2 of 3.");
  });

  it.each(["gemini-cli", "copilot-cli"])("waits for %s to write the reply", async (host) => {
    const { payload, catchUp } = await lagging(host);
    const answer = hook(payload);
    setImmediate(catchUp);
    expect(nudgeIn(await answer)).toContain(NUDGE_TEXT);
    expect(judge.asked[1].reply).toBe("Renamed 2 of 3.");
  });

  it("gives up if the reply never comes", async () => {
    const stops = [await lagging("gemini-cli"), await lagging("copilot-cli")];
    expect(await Promise.all(stops.map(({ payload }) => hook(payload)))).toEqual([null, null]);
    expect(judge.asked).toHaveLength(2);
  });
});

describe("without a transcript", () => {
  it("lets the agent stop, as the request is not known", async () => {
    const session = begun("codex");
    const stop = session.stop;
    session.stop = () => stop({ transcript_path: null });
    expect(await nudgesUntilStop(session)).toBe(0);
    expect(judge.asked).toEqual([]);
  });

  it("keeps one count for a session whose payloads name no turn", async () => {
    const session = begun("claude-code");
    const stop = session.stop;
    session.stop = () => stop({ prompt_id: undefined });
    expect(await nudgesUntilStop(session)).toBe(8);
  });

  it("judges the first stop of Gemini CLI from its payload", async () => {
    const payload = begun("gemini-cli").stop();
    rmSync(payload.transcript_path);
    await hook(payload);
    expect(judge.asked).toEqual([{ request: REQUEST, reply: REPLY }]);
  });
});

describe("in Claude Code", () => {
  const session = () => SESSIONS["claude-code"]();

  it.each([
    [{ background_tasks: [{ id: "b", status: "running" }] }, "background work is pending"],
    [{ session_crons: [{ id: "c" }] }, "background work is pending"],
    [{ permission_mode: "plan" }, "plan mode is on"],
    [{ hook_event_name: "SubagentStop", agent_id: "a" }, undefined],
  ])("a stop with %j is let be", (more, why) => expectSkipped(begun("claude-code").stop(more), why));

  it.each([
    [{ type: "text", text: "[Request interrupted by user]" }],
    [{ type: "tool_result", is_error: true, content: "The user doesn't want to proceed with this tool use." }],
  ])("after %j it is quiet until the user types", async (block) => {
    const stopped = session()
      .user(REQUEST)
      .add(claudeRow("user", [block]))
      .agent(REPLY);
    await expectSkipped(stopped.stop(), "you interrupted");
    expect(nudgeIn(await hook(stopped.user("go on").agent(REPLY).stop()))).toContain(NUDGE_TEXT);
  });

  it("a row that is marked as an API error is let be", () => {
    const failed = session()
      .user(REQUEST)
      .add(claudeRow("assistant", "Oh.", { isApiErrorMessage: true }));
    return expectSkipped(failed.stop({ last_assistant_message: "Oh." }), "the turn ended on an error");
  });

  it("task notifications, compaction summaries and subagents' prompts are not the user", async () => {
    const working = begun("claude-code");
    const count = await nudgesUntilStop(working, ({ state, rows }) => {
      Object.assign(state, { turn: `woken ${rows.length}`, active: false });
      working.add(
        claudeRow("user", "<task-notification>…", { promptId: state.turn, origin: { kind: "task-notification" } }),
        claudeRow("user", "This session is being continued…", { isCompactSummary: true }),
        claudeRow("user", "Look around.", { isSidechain: true }),
      );
    });
    expect(count).toBe(8);
    expect(judge.asked.at(-1).request).toBe(REQUEST);
  });

  it("a slash command counts with its expansion, and a local one not at all", async () => {
    const commanded = session()
      .user(
        "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>12</command-args>",
      )
      .add(claudeRow("user", [{ type: "text", text: "Fix the bug." }], { isMeta: true }))
      .agent("Shall I?")
      .user("<command-name>/compact</command-name>")
      .add(claudeRow("user", "<local-command-stdout>Compacted</local-command-stdout>"));
    await hook(commanded.user("yes").agent(REPLY).stop());
    expect(judge.asked[0].request).toBe("/fix 12\nFix the bug.\n\n[later] yes");
  });

  it("what the user types while the agent works adds to the request", async () => {
    const attachment = { type: "queued_command", commandMode: "prompt", prompt: "Stop after this one." };
    await hook(session().user(REQUEST).add({ type: "attachment", attachment }).agent(REPLY).stop());
    expect(judge.asked[0].request).toBe(`${REQUEST}\n\n[later] Stop after this one.`);
  });

  it("a payload without the reply gets it from the transcript", async () => {
    await hook(begun("claude-code").stop({ last_assistant_message: undefined }));
    expect(judge.asked).toEqual([{ request: REQUEST, reply: REPLY }]);
  });
});

describe("in Codex", () => {
  it("plan mode is read from the transcript, and lasts for that turn", async () => {
    const session = begun("codex", "plan");
    await expectSkipped(session.stop(), "plan mode is on");
    expect(nudgeIn(await hook(session.user("yes").agent(REPLY).stop()))).toContain(NUDGE_TEXT);
  });

  it("a declined command is an interruption", () => {
    const session = SESSIONS.codex().user(REQUEST);
    session.add(codexItem(session.state.turn, { type: "CommandExecution", status: "declined" }));
    return expectSkipped(session.agent(REPLY).stop(), "you interrupted");
  });

  it("a turn that the user did not start keeps the count", async () => {
    const session = begun("codex");
    const wake = ({ state, rows }) => {
      state.turn = `woken ${rows.length}`;
      session.add(codexStart(state.turn));
    };
    expect(await nudgesUntilStop(session, wake)).toBe(8);
  });
});

describe("in Gemini CLI", () => {
  const called = (...calls) =>
    SESSIONS["gemini-cli"]()
      .user(REQUEST)
      .add(...calls.map(([name, status]) => geminiRow("gemini", "", { toolCalls: [{ name, status }] })))
      .agent(REPLY)
      .stop();

  it("a cancelled tool call is an interruption", () =>
    expectSkipped(called(["replace", "cancelled"]), "you interrupted"));

  it("plan mode that the agent entered lasts until it leaves it", async () => {
    await expectSkipped(called(["enter_plan_mode", "success"]), "plan mode is on");
    expect(nudgeIn(await hook(called(["enter_plan_mode", "success"], ["exit_plan_mode", "success"])))).toContain(
      NUDGE_TEXT,
    );
  });

  it("a turn without a response is let be", () =>
    expectSkipped(
      SESSIONS["gemini-cli"]().user(REQUEST).stop({ prompt_response: "[no response text]" }),
      "the turn ended on an error",
    ));

  it("the files that an @path pulled in are not sent", async () => {
    await hook(
      SESSIONS["gemini-cli"]().user("Fix @a.txt\n--- Content from referenced files ---\nprivate").agent(REPLY).stop(),
    );
    expect(judge.asked[0].request).toBe("Fix @a.txt");
  });
});

describe("in Copilot CLI", () => {
  const stopAfter = (...rows) =>
    SESSIONS["copilot-cli"]()
      .user(REQUEST)
      .add(...rows)
      .agent(REPLY)
      .stop();
  const shell = copilotRow("tool.execution_complete", {
    result: { content: "<command started in background with shellId: 0>" },
  });
  const subagent = [
    copilotRow("subagent.started", { toolCallId: "t" }, { agentId: "a" }),
    copilotRow("user.message", { content: "Look around.", source: "agent-1" }, { agentId: "a" }),
  ];

  it("a subagent's stop is let be", () => expectSkipped(begun("copilot-cli").stop({ agentId: "a" }), undefined));
  it("plan mode is let be", () => expectSkipped(begun("copilot-cli", "plan").stop(), "plan mode is on"));

  it("a denied permission is an interruption", () =>
    expectSkipped(
      stopAfter(copilotRow("permission.completed", { result: { kind: "denied-interactively-by-user" } })),
      "you interrupted",
    ));

  it.each([
    ["shell", [shell], copilotRow("system.notification", { kind: { type: "shell_completed", shellId: "0" } })],
    ["subagent", subagent, copilotRow("subagent.completed", { toolCallId: "t" }, { agentId: "a" })],
  ])("a background %s holds the nudge until it ends", async (_what, started, ended) => {
    await expectSkipped(stopAfter(...started), "background work is pending");
    await hook(stopAfter(...started, ended));
    expect(judge.asked).toEqual([{ request: REQUEST, reply: REPLY }]);
  });

  it("a hook that it found in Claude Code's settings is answered in its own dialect, and only once", async () => {
    const own = begun("copilot-cli").stop();
    const claudeStyle = {
      hook_event_name: "Stop",
      session_id: own.sessionId,
      timestamp: new Date(own.timestamp).toISOString(),
      transcript_path: own.transcriptPath,
      stop_reason: "end_turn",
    };
    expect(await hook(claudeStyle)).toMatchObject({ decision: "block" });
    expect(await hook(own)).toBeNull();
  });
});
