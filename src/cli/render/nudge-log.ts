import type { LoggedStop } from "../../nudge/log.js";
import { whyOf } from "../../nudge/wording.js";
import { oneLine } from "../../text/wording.js";
import { localTime } from "./log-table.js";
import { columns } from "./output.js";

function rowOf(stop: LoggedStop): string[] {
  const { time, host, session, action, reason, nudges = 0 } = stop;
  const verdict = action === "nudge" ? `nudge ${nudges + 1}` : reason === "shadow" ? "would nudge" : "stop";
  return [localTime(time), host, oneLine(String(session ?? ""), 9), verdict, whyOf(stop)];
}

/** A line for each stop, and under it what shadow mode kept of the conversation. */
export function nudgeLog(stops: readonly LoggedStop[]): string {
  const [header, ...lines] = columns([["time", "host", "session", "verdict", "why"], ...stops.map(rowOf)]).split("\n");
  const said = (who: string, text?: string): string[] => (text ? [`  ${who} ${oneLine(text, 200)}`] : []);
  const entries = stops.flatMap(({ request, reply }, at) => [
    lines[at],
    ...said("you:  ", request),
    ...said("agent:", reply),
  ]);
  return [header, ...entries].join("\n");
}
