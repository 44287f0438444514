export { type LearnOptions, learn } from "../api/learn.js";
export type { LearnRow } from "../learn/data-sets.js";
export type { Dispute } from "../learn/disputes.js";
export type { LearnProgress, LearnResult } from "../learn/learn-file.js";
export type { QuestionReport } from "../learn/learn-question.js";
