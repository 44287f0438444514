export { type BatchOptions, batch } from "../api/batch-call.js";
export type { BatchSummary } from "../batch/run.js";
