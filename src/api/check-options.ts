export { checkMembers as checkOptions } from "../core/check-questions.js";
