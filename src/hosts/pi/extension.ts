import { handleStop } from "../../api/handle-stop.js";
import { lastTurn, type Step, stopOf } from "../conversation.js";
import { at, stringAt, wordsOf } from "../payload.js";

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

function* steps(branch: readonly unknown[]): Generator<Step> {
  for (const entry of branch.toReversed()) {
    const role = at(entry, "message", "role");
    const message = { id: stringAt(entry, "id"), text: wordsOf(at(entry, "message", "content")) };
    if (role === "user") yield { type: "request", ...message };
    if (role === "assistant") yield { type: "reply", ...message };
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
    const entry = { type: "custom_message", customType: "sayso-nudge", content: nudge, display: false };
    return { continue: true, entries: [...event.entries, entry] };
  });
}
