export {
  type LearnOptions,
  type LearnProgress,
  type LearnResult,
  type LearnRow,
  learn,
  type QuestionReport,
} from "../api/learn.js";
