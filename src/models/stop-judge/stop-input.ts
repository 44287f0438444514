// Apart from the model, which a stop with another judge never loads.
export const STOP_JUDGE_ID = "local/stop-judge";

/** What a judge reads about a stop. */
export interface StopInput {
  request: string;
  reply: string;
  /** The reply that the last nudge answered. There from the second nudge on. */
  previous_reply?: string;
  /** The turn's latest tool calls. These three are there when the host knows them, and the judge may have them. */
  tool_calls?: string[];
  calls_since_nudge?: number;
  open_todos?: string[];
}
