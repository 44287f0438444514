import { handleStop } from "../../api/handle-stop.js";
import { lastTurn, type Step, stopOf } from "../conversation.js";
import { at, listAt, stringAt, wordsOf } from "../payload.js";

interface Settling {
  outcome: string;
  entries: readonly unknown[];
  /** Another extension has asked to go on already. */
  continue?: boolean;
}

interface Context {
  signal?: AbortSignal;
  hasUI?: boolean;
  ui: { notify(message: string, level: "info" | "warning"): void };
  sessionManager: { getSessionId(): string; getBranch(): readonly unknown[] };
}

type Continuation = { continue: true; entries: unknown[] } | undefined;

/** As much of Pi's extension API as the nudge uses. */
interface Pi {
  on(event: "ui_prompt_start" | "ui_prompt_end", handler: () => void): void;
  on(event: "agent_before_settle", handler: (event: Settling, context: Context) => Promise<Continuation>): void;
}

const NUDGE_TYPE = "sayso-nudge";

function* steps(branch: readonly unknown[]): Generator<Step> {
  for (let index = branch.length - 1; index >= 0; index--) {
    const entry = branch[index];
    const [role, content] = [at(entry, "message", "role"), at(entry, "message", "content")];
    const message = { id: stringAt(entry, "id"), text: wordsOf(content) };
    if (role === "user") {
      // A message bears the time at which it was typed, and an entry the time at which it was complete.
      const before = branch.findLast((other, nth) => nth < index && at(other, "message", "role") === "assistant");
      const early = Number(at(entry, "message", "timestamp")) < Date.parse(stringAt(before, "timestamp") ?? "");
      yield { type: "request", ...message, aside: early || at(before, "message", "stopReason") === "toolUse" };
    }
    if (role === "assistant") yield { type: "reply", ...message };
    if (at(entry, "customType") === NUDGE_TYPE) yield { type: "feedback", text: wordsOf(at(entry, "content")) };
    for (const block of listAt(content).toReversed()) {
      if (at(block, "type") !== "toolCall") continue;
      yield { type: "call", name: stringAt(block, "name"), input: at(block, "arguments") };
    }
    if (at(entry, "message", "stopReason") === "aborted") yield { type: "hold", reason: "interrupted" };
  }
}

/** The nudge, as an extension of Pi. */
export default function sayso(pi: Pi): void {
  let dialogOpen = false;
  pi.on("ui_prompt_start", () => {
    dialogOpen = true;
  });
  pi.on("ui_prompt_end", () => {
    dialogOpen = false;
  });
  pi.on("agent_before_settle", async (event, { sessionManager, ui, hasUI, signal }) => {
    if (event.continue) return undefined;
    const failure = event.outcome === "aborted" ? "interrupted" : "error";
    const stop = stopOf(lastTurn(steps(sessionManager.getBranch())), {
      host: "pi",
      sessionId: sessionManager.getSessionId(),
      skip: event.outcome !== "completed" ? failure : dialogOpen ? "dialog" : undefined,
    });
    const { nudge, notice, reason } = await handleStop(stop, { signal });
    if (notice && hasUI === false) process.stderr.write(`sayso: ${notice}\n`);
    else if (notice) ui.notify(notice, reason === "error" ? "warning" : "info");
    if (!nudge) return undefined;
    const entry = { type: "custom_message", customType: NUDGE_TYPE, content: nudge, display: false };
    return { continue: true, entries: [...event.entries, entry] };
  });
}
