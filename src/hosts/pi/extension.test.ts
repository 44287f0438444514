import { randomUUID } from "node:crypto";
import { expect, it } from "vitest";
import { NUDGE_TEXT } from "../../nudge/wording.js";
import { eagerJudge, REPLY, REQUEST } from "../fixtures/stops.js";
import extension from "./extension.js";

const judge = eagerJudge();
const entry = (role, text) => ({
  type: "message",
  id: randomUUID(),
  message: { role, content: [{ type: "text", text }] },
});

function load() {
  const pi = { listeners: {}, notices: [], branch: [entry("system", "Be brief."), entry("user", REQUEST)] };
  extension({ on: (event, listener) => Object.assign(pi.listeners, { [event]: listener }) });
  const id = randomUUID();
  const context = {
    ui: { notify: (line) => pi.notices.push(line) },
    sessionManager: { getSessionId: () => id, getBranch: () => pi.branch },
  };
  pi.settle = (event = {}, reply = REPLY) => {
    pi.branch.push(entry("assistant", reply));
    return pi.listeners.agent_before_settle({ outcome: "completed", entries: [], ...event }, context);
  };
  return pi;
}

it("continues with a hidden message, after other extensions' entries, and shows one line", async () => {
  const pi = load();
  expect(await pi.settle({ entries: [{ type: "custom" }] })).toEqual({
    continue: true,
    entries: [
      { type: "custom" },
      { type: "custom_message", customType: "sayso-nudge", content: NUDGE_TEXT, display: false },
    ],
  });
  expect(pi.notices).toEqual(["nudge 1: unfinished work found (78%), continuing"]);
  expect(judge.asked).toEqual([{ request: REQUEST, reply: REPLY }]);
});

it("stops at 8, across compaction", async () => {
  const pi = load();
  for (let step = 0; step < 12; step++) {
    const answer = await pi.settle({}, `Step ${step}.`);
    pi.branch.push(...(answer?.entries ?? []), { type: "compaction", summary: "So far…" }, entry("toolResult", "ok"));
  }
  expect(pi.notices).toHaveLength(8);
});

it.each([{ outcome: "error" }, { outcome: "aborted" }, { continue: true }])("asks no judge on %j", async (event) => {
  expect(await load().settle(event)).toBeUndefined();
  expect(judge.asked).toEqual([]);
});

it("holds off while a dialog is open", async () => {
  const pi = load();
  pi.listeners.ui_prompt_start();
  expect(await pi.settle()).toBeUndefined();
  pi.listeners.ui_prompt_end();
  expect(await pi.settle()).toMatchObject({ continue: true, entries: [{ content: NUDGE_TEXT }] });
});

it("adds a message that steers to the request, without the files that it pulled in", async () => {
  const pi = load();
  const call = { type: "toolCall", name: "bash", arguments: { command: "ls" } };
  const working = { type: "message", message: { role: "assistant", stopReason: "toolUse", content: [call] } };
  pi.branch.push(working, entry("toolResult", "ok"), entry("user", '<file name="a.ts">\nprivate\n</file>\nuse tabs'));
  await pi.settle();
  expect(judge.asked[0].request).toBe(`${REQUEST}\n\n[later] use tabs`);
});
