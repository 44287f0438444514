// The messages between sayso and its model process.
import type { FailureKind } from "../../core/errors.js";
import type { Question } from "../../core/questions.js";
import type { EmbedderName, HubModel } from "./pull/pins.js";

export type Precision = "fp32" | "int8";

/** A reader on the hub, or the absolute path of a folder that holds one. */
export type ReaderSource = HubModel | string;

/** An input and its questions, as the embedded model takes them. */
export interface Reading {
  text: string;
  /** The two texts of a JSON input that holds just two, which a question may ask to compare. */
  parts?: [string, string];
  questions: [string, Question][];
}

export interface Jobs {
  decide: {
    request: Reading & { reader: ReaderSource; precision: Precision };
    reply: { distributions: number[][]; tokens: number; warnings: string[] };
  };
  embed: {
    request: { embedder: EmbedderName; texts: readonly string[] };
    reply: { vectors: Float32Array[]; cut: number[] };
  };
}

export type Job = { [Kind in keyof Jobs]: { kind: Kind; request: Jobs[Kind]["request"] } }[keyof Jobs];

export type ToProcess = { id: number; store: string; job: Job } | { cancel: number };

export type FromProcess =
  { id: number; reply: unknown } | { id: number; failure: { kind: FailureKind; message: string } };
