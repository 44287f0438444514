import { appendFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { EXCERPT, excerpt } from "../../nudge/excerpt.js";
import { isSwitchedOff, nudgeFolder } from "../../nudge/switch.js";
import { lastTurn, type Step, stopOf } from "../conversation.js";
import type { Dialect, Payload } from "../hook/dialect.js";
import { onceWritten, rowsBackward } from "../hook/transcript.js";
import { at, stringAt } from "../payload.js";
import { typedPart } from "../typed.js";

const VERSION = 1;

/** Cursor's stop tells of neither the prompt nor the reply, so they are noted here. Among the turns, it expires with them. */
const notesOf = (conversation: string): string =>
  join(nudgeFolder(), "turns", `cursor-${conversation.replace(/[^\w-]/g, "_").slice(0, 100)}.jsonl`);

function note(file: string, row: object): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  appendFileSync(file, `${JSON.stringify({ version: VERSION, ...row })}\n`, { mode: 0o600 });
}

function* steps(rows: Iterable<unknown>): Generator<Step> {
  // A prompt is an aside if the note before it is a prompt too, so it is held back until that note.
  let held: (Step & { type: "request" }) | undefined;
  for (const row of rows) {
    if (at(row, "version") !== VERSION) return;
    const [type, id, text] = [at(row, "type"), stringAt(row, "id"), stringAt(row, "text") ?? ""];
    // A hook that is registered for the user and for the project runs twice.
    if (type === "request" && id === held?.id && text === held?.text) continue;
    if (held) yield { ...held, aside: type === "request" };
    held = type === "request" ? { type, id, text } : undefined;
    if (at(row, "planning")) yield { type: "hold", reason: "plan" };
    if (type === "reply") yield { type, id, text };
    if (type === "aborted") yield { type: "hold", reason: "interrupted" };
  }
  if (held) yield held;
}

/** What an event other than a completed stop adds to the notes. */
async function noteOf(event: unknown, payload: Payload): Promise<object | undefined> {
  if (event === "beforeSubmitPrompt") {
    const text = await excerpt(typedPart(stringAt(payload, "prompt") ?? ""), EXCERPT.request);
    return { type: "request", text, planning: /^(?:plan|ask|chat)$/.test(stringAt(payload, "composer_mode") ?? "") };
  }
  if (event === "afterAgentResponse") {
    return { type: "reply", text: await excerpt(stringAt(payload, "text") ?? "", EXCERPT.reply) };
  }
  return event === "stop" && payload.status !== "completed" ? { type: payload.status } : undefined;
}

export const cursor: Dialect = {
  // It sends the same to a hook that it found in Claude Code's settings.
  recognises: (payload) => "conversation_id" in payload && "generation_id" in payload,
  async read(payload) {
    const event = payload.hook_event_name === "Stop" ? "stop" : payload.hook_event_name;
    const [sessionId, id] = [stringAt(payload, "conversation_id"), stringAt(payload, "generation_id")];
    if (!sessionId) return undefined;
    const file = notesOf(sessionId);
    // Nothing is noted then, and notes with a gap would give an earlier request.
    if (isSwitchedOff()) return void rmSync(file, { force: true });
    const noted = await noteOf(event, payload);
    if (noted) note(file, { id, ...noted });
    if (noted || event !== "stop") return undefined;
    // The hook that notes the reply may still be running.
    const turn = await onceWritten(
      () => lastTurn(steps(rowsBackward(file))),
      ({ lags, reply }) => !existsSync(file) || (!lags && reply?.id === id),
    );
    // A follow-up has an id of its own, but is still the user's turn.
    const turnId = payload.loop_count ? undefined : id;
    const stop = stopOf(turn, { host: "cursor", sessionId, turnId, reply: turn.reply?.id === id ? undefined : "" });
    return { ...stop, calls: undefined };
  },
  // It has no notices. It shows the follow-up as if the user had typed it.
  answer: ({ nudge, notice }) => (nudge ? { followup_message: `${notice}\n${nudge}` } : {}),
};
