export { type EvaluateOptions, type EvaluateResult, evaluate } from "../api/evaluate-call.js";
