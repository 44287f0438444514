import type { DecisionModel } from "../../core/model.js";
import { type ReaderSource, stopJudge } from "./model.js";
import shipped from "./stops.weights.json" with { type: "json" };

/** The repositories whose stops the shipped judge has seen. */
export const fittedOn: readonly string[] = shipped.sources;

export const shippedStopJudge = (reader?: ReaderSource): DecisionModel => stopJudge(shipped, reader);
