import { handleStop } from "../../api/handle-stop.js";
import type { SkipReason } from "../../nudge/verdict.js";
import { lastTurn, type Step, stopOf } from "../conversation.js";
import { at, listAt, stringAt, wordsOf } from "../payload.js";

type Call = (request?: { path?: { id: string }; query?: object; body?: object }) => Promise<{ data?: unknown }>;

/** As much of OpenCode 1's client as the nudge uses. */
interface Client {
  session: Record<"get" | "messages" | "children" | "status" | "promptAsync", Call>;
  tui: { showToast: Call };
}

/** Most turns fit in this many messages, and a whole session can be many megabytes. */
const RECENT = 100;

function* steps(messages: readonly unknown[]): Generator<Step> {
  for (let index = messages.length - 1; index >= 0; index--) {
    const [info, parts] = [at(messages, index, "info"), listAt(messages[index], "parts")];
    const id = stringAt(info, "id");
    const text = wordsOf(parts.filter((part) => !at(part, "synthetic") && !at(part, "ignored")));
    const rejected = parts.some((part) =>
      /^(?:Error: )?The user (?:rej|dis)/.test(stringAt(part, "state", "error") ?? ""),
    );
    if (rejected || at(info, "error", "name") === "MessageAbortedError") yield { type: "hold", reason: "interrupted" };
    if (at(info, "role") === "user") {
      const before = messages.findLast((other, nth) => nth < index && at(other, "info", "role") === "assistant");
      const aside = Number(at(info, "time", "created")) < Number(at(before, "info", "time", "completed"));
      const sent = text || parts.some((part) => at(part, "type") === "file");
      yield sent ? { type: "request", id, text, aside } : { type: "feedback", text: wordsOf(parts) };
    } else if (at(info, "summary") !== true) yield { type: "reply", id, text };
    for (const part of parts.toReversed()) {
      if (at(part, "type") === "tool")
        yield { type: "call", name: stringAt(part, "tool"), input: at(part, "state", "input") };
    }
  }
}

async function skipOf(client: Client, id: string, last: unknown): Promise<SkipReason | undefined> {
  const path = { id };
  if (at(await client.session.get({ path }), "data", "parentID")) return "subagent";
  // An abort idles twice, and the first time its message has neither an error nor a finish.
  if (at(last, "error", "name") === "MessageAbortedError") return "interrupted";
  if (at(last, "error") || at(last, "finish") !== "stop") return "error";
  if (at(last, "agent") === "plan") return "plan";
  const children = listAt(await client.session.children({ path }), "data");
  if (children.length === 0) return undefined;
  const { data: states } = await client.session.status();
  const isBusy = (child: unknown): boolean =>
    (stringAt(states, stringAt(child, "id") ?? "", "type") ?? "idle") !== "idle";
  return children.some(isBusy) ? "background" : undefined;
}

async function onIdle(client: Client, id: string): Promise<void> {
  const path = { id };
  const latest = async (limit?: number): Promise<unknown[]> =>
    listAt(await client.session.messages({ path, query: { limit } }), "data");
  let messages = await latest(RECENT);
  if (messages.length >= RECENT && lastTurn(steps(messages)).requests.length === 0) messages = await latest();
  const last = at(messages.at(-1), "info");
  // The user has typed again, or has only compacted the session.
  if (at(last, "role") !== "assistant" || at(last, "summary") === true) return;

  const skip = await skipOf(client, id, last);
  const { nudge, notice, reason } = await handleStop(
    stopOf(lastTurn(steps(messages)), { host: "opencode", sessionId: id, skip }),
  );
  // OpenCode does not wait for us, so the user may have typed while the judge was thinking.
  if (nudge && at((await latest(1)).at(-1), "info", "id") !== at(last, "id")) return;
  if (notice)
    await client.tui.showToast({ body: { message: notice, variant: reason === "error" ? "warning" : "info" } });
  if (!nudge) return;
  const asked = at(
    messages.findLast((message) => at(message, "info", "role") === "user"),
    "info",
  );
  const same = ["agent", "model", "system", "tools"].map((name) => [name, at(asked, name)]);
  const variant = at(asked, "variant") ?? at(asked, "model", "variant");
  const parts = [{ type: "text", text: nudge, synthetic: true }];
  await client.session.promptAsync({ path, body: { ...Object.fromEntries(same), variant, parts } });
}

/** OpenCode 1 has no stop hook, so the plugin sends a prompt when a session goes idle. */
export async function server({ client }: { client: Client }): Promise<{ event(sent: unknown): Promise<void> }> {
  return {
    async event(sent) {
      const id = stringAt(sent, "event", "properties", "sessionID");
      // A call fails when the server is shutting down, and then there is no one left to nudge or to tell.
      if (id && at(sent, "event", "type") === "session.idle") await onIdle(client, id).catch(() => {});
    },
  };
}
