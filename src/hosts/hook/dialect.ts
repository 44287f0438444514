import type { HostStop, StopOutcome } from "../../api/handle-stop.js";

export type Payload = Record<string, unknown>;

/** How one host tells `sayso hook` of a stop, and how it wants the answer. */
export interface Dialect {
  recognises(payload: Payload): boolean;
  read(payload: Payload): HostStop | Promise<HostStop>;
  answer(outcome: StopOutcome): object;
}

/** The answer of the hosts that go on when their stop is blocked. */
export function blockingAnswer({ nudge, notice }: StopOutcome): object {
  return { ...(nudge && { decision: "block", reason: nudge }), systemMessage: notice };
}
