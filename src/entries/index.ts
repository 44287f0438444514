export { type Labelled, type LabelOptions, label } from "../api/label.js";
export * from "./edge.js";
