export { type JudgeStopOptions, judgeStop } from "../api/nudge.js";
export type { ToolCall } from "../nudge/actions.js";
export type { Stop } from "../nudge/policy.js";
export type { Reason, Signals, Verdict } from "../nudge/verdict.js";
export { NUDGE_TEXT } from "../nudge/wording.js";
