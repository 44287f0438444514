import type { StopResponse } from "../../api/handle-stop.js";
import type { HostStop } from "../../nudge/turn.js";

export type Payload = Record<string, unknown>;

/** How one host tells `sayso hook` of a stop, and how it wants the answer. */
export interface Dialect {
  recognises(payload: Payload): boolean;
  /** Nothing, if there is no stop to judge. */
  read(payload: Payload): HostStop | Promise<HostStop | undefined>;
  answer(response: StopResponse): object;
}

/** The answer of the hosts that go on when their stop is blocked. */
export function blockingAnswer({ nudge, notice }: StopResponse): object {
  return { ...(nudge && { decision: "block", reason: nudge }), systemMessage: notice };
}
