import { setTimeout as sleep } from "node:timers/promises";
import { counted } from "../../../text/wording.js";
import { retryAfterMs } from "../../hosted/status-failure.js";
import { say } from "./say.js";
import { COPY_INSTEAD, unavailable } from "./unavailable.js";

/** The hub counts requests in windows of five minutes, so this is a whole one and a little more. */
const PATIENCE_SECONDS = 360;
const MOST_WAITS = 6;

/** The hub's own header is `RateLimit: "resolvers";r=0;t=SECONDS`. Mirrors send `Retry-After`. */
function secondsAsked({ headers }: Response): number | undefined {
  const ms = retryAfterMs({ headers });
  const reset = /;\s*t=(\d+)/.exec(headers.get("ratelimit") ?? "")?.[1];
  return ms === undefined ? (reset === undefined ? undefined : Number(reset)) : Math.ceil(ms / 1000);
}

/** Sends a request, and again after each 429, having waited as long as the hub asks. */
export async function pastRateLimit(hub: string, send: () => Promise<Response>): Promise<Response> {
  for (let waits = 0, waited = 0; ; waits++) {
    const response = await send();
    if (response.status !== 429) return response;
    await response.body?.cancel();
    const seconds = secondsAsked(response) ?? 2 ** waits;
    waited += seconds;
    if (waits === MOST_WAITS || waited > PATIENCE_SECONDS) {
      throw unavailable(
        `${hub} is limiting requests (HTTP 429)${waits === MOST_WAITS ? `, still after ${waits} waits` : `, for another ${counted(seconds, "second")}`}`,
        "Try again later, which goes on where this stopped",
        "set HF_TOKEN, which has a higher limit",
        COPY_INSTEAD,
      );
    }
    say(`${hub} is limiting requests (HTTP 429); trying again in ${counted(seconds, "second")}`);
    await sleep(1000 * seconds);
  }
}
