// The messages between sayso and its model process.
import type { FailureKind } from "../../core/errors.js";
import type { SingleQuestions } from "../../core/questions.js";
import type { EmbedderName, HubModel } from "./pull/pins.js";
import type { Recipe } from "./recipes.js";

/** How often the process shows that it is alive. */
export const PULSE_MS = 1000;

/** These reach a whole process group or service. The model process leaves it to its parent when to stop. */
export const STOP_SIGNALS: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"];

export type Precision = "fp32" | "int8";

/** A reader on the hub, or the absolute path of a folder that holds one. */
export type ReaderSource = HubModel | string;

export interface Reading {
  /** As JSON, also when it is a text. How it is read is up to the recipe. */
  input: string;
  questions: SingleQuestions;
  truncate?: boolean;
}

/** What a recipe does. It gives each question's probabilities, over `outcomesOf` it. */
export type Answerer = (
  reading: Reading,
  signal?: AbortSignal,
) => Promise<{ distributions: number[][]; tokens: number; warnings: string[] }>;

export interface EmbeddedText {
  /** Overlapping stretches of the text, each with its vector of unit length. A short text has one. */
  windows: { text: string; vector: Float32Array }[];
  /** Whether the text went on after the last of them. */
  cut: boolean;
}

export interface Jobs {
  decide: {
    request: Reading & { reader: ReaderSource; recipe: Recipe; precision: Precision };
    reply: Awaited<ReturnType<Answerer>>;
  };
  embed: {
    /** `tokens` is how many of each text are read. */
    request: { embedder: EmbedderName; texts: readonly string[]; tokens: number; truncate?: boolean };
    reply: EmbeddedText[];
  };
}

export type Job = { [Kind in keyof Jobs]: { kind: Kind; request: Jobs[Kind]["request"] } }[keyof Jobs];

export type ToProcess = { id: number; caller: number; store: string; job: Job } | { cancel: number };

export type FromProcess =
  | { id: number; reply: unknown }
  | { id: number; failure: { kind: FailureKind | "settings"; message: string; truncatable?: boolean } };
