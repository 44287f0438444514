import { handleStop } from "../../api/handle-stop.js";
import type { SkipReason } from "../../nudge/verdict.js";
import { lastTurn, type Step, stopOf } from "../conversation.js";
import { at, listAt, stringAt, wordsOf } from "../payload.js";

interface OfSession {
  sessionID: string;
}

/** As much of OpenCode 2's session API as the nudge uses. */
interface Sessions {
  hook(name: "prompt" | "experimental.idle", handler: (event: OfSession) => unknown): Promise<unknown>;
  get(session: OfSession): Promise<unknown>;
  /** The messages since the last compaction. */
  context(session: OfSession): Promise<unknown[]>;
  synthetic(message: OfSession & { text: string; description?: string }): Promise<unknown>;
}

const SPOKEN: readonly unknown[] = ["user", "assistant", "idle"];

function* steps(messages: readonly unknown[]): Generator<Step> {
  for (let index = messages.length - 1; index >= 0; index--) {
    const message = messages[index];
    const [type, id, text] = [at(message, "type"), stringAt(message, "id"), stringAt(message, "text") ?? ""];
    const content = listAt(message, "content");
    if (type === "user") {
      const before = messages.findLast((other, nth) => nth < index && SPOKEN.includes(at(other, "type")));
      yield { type: "request", id, text, aside: before !== undefined && at(before, "type") !== "idle" };
    }
    if (type === "synthetic") yield { type: "feedback", text };
    if (type === "assistant") yield { type: "reply", id, text: wordsOf(content) };
    if (type === "idle" && at(message, "outcome") === "interrupted") yield { type: "hold", reason: "interrupted" };
    for (const part of content.toReversed()) {
      if (at(part, "type") !== "tool") continue;
      yield { type: "call", name: stringAt(part, "name"), input: at(part, "state", "input") };
      if (/reject|declin|abort/i.test(stringAt(part, "state", "error", "type") ?? "")) {
        yield { type: "hold", reason: "interrupted" };
      }
    }
  }
}

function skipOf(idle: OfSession, session: unknown, last: unknown): SkipReason | undefined {
  if (at(session, "parentID")) return "subagent";
  if (at(last, "error") || at(last, "finish") !== "stop") return "error";
  if (at(last, "agent") === "plan") return "plan";
  return listAt(idle, "background").length > 0 ? "background" : undefined;
}

/** OpenCode 2 calls a hook before a session goes idle, and goes on if the hook has added a message. */
export async function setup({ session }: { session?: Sessions }): Promise<void> {
  // Late releases of OpenCode 1 call this too, without the sessions.
  if (!session?.hook) return;
  const judging = new Map<string, AbortController>();
  await session.hook("prompt", ({ sessionID }) => judging.get(sessionID)?.abort());
  await session.hook("experimental.idle", async (idle) => {
    const { sessionID } = idle;
    const typed = new AbortController();
    judging.set(sessionID, typed);
    try {
      const [info, messages] = await Promise.all([session.get({ sessionID }), session.context({ sessionID })]);
      const last = messages.findLast((message) => at(message, "type") === "assistant");
      const stated = { host: "opencode", sessionId: sessionID, skip: skipOf(idle, info, last) };
      const { nudge, notice } = await handleStop(stopOf(lastTurn(steps(messages)), stated), { signal: typed.signal });
      if (notice) process.stderr.write(`sayso: ${notice}\n`);
      if (!nudge) return;
      // An interruption while the judge was thinking has added a message.
      const moved = (await session.context({ sessionID })).length !== messages.length;
      if (!moved && !typed.signal.aborted) await session.synthetic({ sessionID, text: nudge, description: notice });
    } finally {
      judging.delete(sessionID);
    }
  });
}
