import { createHash } from "node:crypto";
import type { Answer, Refusal } from "../core/answers.js";
import type { Source, Usage } from "../core/model.js";
import { type Input, type Outcome, type Question, type Questions, questionKey } from "../core/questions.js";

/** The truth about one question of a decision. */
export interface Label {
  value: Outcome;
  /** Who or what says so: `cli`, `page`, `code`, or a name of the user's own. */
  source: string;
  /** Whether the decision was picked at random. Only such labels may certify a threshold. */
  random: boolean;
  time: string;
}

/** One call to a model, as the journal keeps it. */
export interface Entry {
  id: string;
  time: string;
  origin: string;
  /** The model that was asked. `sources` has those that answered. */
  model: string;
  durationMs: number;
  input: Input;
  questions: Questions;
  answers: Record<string, Answer | Refusal>;
  sources: Record<string, Source>;
  labels: Record<string, Label>;
  usage: Usage;
  warnings: string[];
  /** The caller's own notes. */
  metadata?: Record<string, unknown>;
}

/** One question of an entry. */
export interface Item extends Pick<Entry, "id" | "time" | "origin" | "input"> {
  /** The journal's number for this answer. */
  answerId: number;
  name: string;
  question: Question;
  /** The journal's number for this question under this name. */
  questionId: number;
  answer: Answer | Refusal;
  source: Source;
  /** Whether the model that answered said that it does not run on this machine. */
  isVendors: boolean;
  /** When it was first labelled at random, in milliseconds. */
  drawn: number | null;
  label?: Label;
}

/** Taken before redaction, so that a questions file still finds its question. */
export const fingerprintOf = (question: Question): string =>
  createHash("sha256").update(questionKey(question)).digest("hex");
