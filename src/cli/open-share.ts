export { betweenZeroAndOne as openShare } from "./flags/values.js";
