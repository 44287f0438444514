import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { nudgeFolder, switchOff, switchOn } from "../../nudge/switch.js";
import { NUDGE_TEXT } from "../../nudge/wording.js";
import { eagerJudge, REPLY, REQUEST } from "../fixtures/stops.js";
import { answerHook } from "../hook/answer-hook.js";

const judge = eagerJudge();

/** A conversation, in the payloads that Cursor documents. */
function conversation() {
  const ids = { conversation_id: randomUUID(), generation_id: "" };
  const send = async (hook_event_name, more) => {
    const payload = { ...ids, hook_event_name, cursor_version: "3.7.21", transcript_path: null, ...more };
    return JSON.parse((await answerHook(JSON.stringify(payload))) || "{}").followup_message;
  };
  return {
    ids,
    prompt(prompt, more) {
      ids.generation_id = randomUUID();
      return send("beforeSubmitPrompt", { prompt, attachments: [], ...more });
    },
    reply: (text) => send("afterAgentResponse", { text }),
    stop: (more) => send("stop", { status: "completed", loop_count: 0, ...more }),
  };
}

async function begun(more) {
  const chat = conversation();
  await chat.prompt(REQUEST, more);
  await chat.reply(REPLY);
  return chat;
}

it("follows up once, though the stop reaches Claude Code's hook too", async () => {
  const chat = await begun();
  const answers = await Promise.all([chat.stop(), chat.stop(), chat.stop({ hook_event_name: "Stop" })]);
  expect(answers.filter(Boolean)).toEqual([`nudge 1: unfinished work found (78%), continuing\n${NUDGE_TEXT}`]);
  expect(judge.asked).toEqual([{ request: REQUEST, reply: REPLY }]);
});

it.each([true, false])("stops at 8 for each prompt (follow-ups reach the prompt's hook: %s)", async (reach) => {
  const chat = await begun();
  let count = 0;
  for (let nudge = await chat.stop(); nudge && count < 20; nudge = await chat.stop({ loop_count: count })) {
    if (reach) await chat.prompt(nudge);
    else chat.ids.generation_id = randomUUID();
    await chat.reply(`Step ${++count}.`);
  }
  expect(count).toBe(8);
  await chat.prompt("go on");
  await chat.reply(REPLY);
  expect(await chat.stop()).toContain("nudge 1");
  expect(judge.asked.at(-1).request).toBe(`${REQUEST}\n\n[later] go on`);
});

it("asks no judge after an abort or an error, in plan mode, or without the prompt", async () => {
  for (const status of ["aborted", "error", undefined]) await (await begun()).stop({ status });
  await (await begun({ composer_mode: "plan" })).stop();
  await conversation().stop();
  const missed = await begun();
  missed.ids.generation_id = randomUUID();
  await missed.reply(REPLY);
  await missed.stop();
  expect(judge.asked).toEqual([]);
});

it("adds an aside to the request, but not a prompt that follows an abort, nor one noted twice", async () => {
  const chat = conversation();
  await chat.prompt("An old task.");
  await chat.stop({ status: "aborted" });
  for (const _hook of ["user", "project"]) await chat.prompt(REQUEST, { generation_id: "same" });
  await chat.prompt("use tabs");
  const stopped = chat.stop();
  await chat.reply(REPLY);
  await stopped;
  expect(judge.asked).toEqual([{ request: `${REQUEST}\n\n[later] use tabs`, reply: REPLY }]);
});

it("notes no secret, and nothing while nudging is off", async () => {
  const chat = conversation();
  const notes = () => readFileSync(join(nudgeFolder(), "turns", `cursor-${chat.ids.conversation_id}.jsonl`), "utf8");
  const key = `ghp_${"a1B2".repeat(9)}`;
  await chat.prompt(`Log in with ${key}`);
  expect(notes()).toContain("Log in");
  expect(notes()).not.toContain(key);
  switchOff();
  await chat.prompt(REQUEST).finally(switchOn);
  expect(notes).toThrow(/ENOENT/);
});
