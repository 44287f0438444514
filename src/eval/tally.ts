export { Scorecard as Tally } from "./scorecard.js";
