export { type LearnOptions, type LearnResult, learn } from "../api/learn.js";
export type { LearnRow } from "../learn/data-sets.js";
export type { Dispute } from "../learn/disputes.js";
export type { LearnProgress } from "../learn/learn-file.js";
export type { QuestionReport } from "../learn/learn-question.js";
export type { TeacherReport } from "../learn/teacher.js";
export type { UnlabelledRow } from "../learn/unlabelled.js";
