import type { Embed } from "../engine/embedder.js";
import type weights from "./recipe.weights.json";

/** The kinds of question that have weights of their own. */
export type Kind = keyof typeof weights;

/** One window of the input, as a plan can look at it. */
export interface Look {
  text: string;
  /** The reader's log-odds that the window entails a statement. */
  entails(statement: string): Promise<number>;
  /** The same for a text that says nothing, which shows how readily the reader agrees with that wording. */
  baseline(statement: string): Promise<number>;
  /** One for each passage of the window. A long text's vector would blur what any part of it says. */
  vectors(): Promise<Float32Array[]>;
  /** Embeds a question's own wording, which is remembered. */
  embed: Embed;
}

/** How one question is answered. An outcome's log-odds are its features times the weights of the kind. */
export interface Plan {
  kind: Kind;
  /** Every statement that `features` may put to the reader, so that the windows can leave room for the longest. */
  statements: string[];
  /** One row of features for each outcome, in the order of `outcomesOf`. */
  features(look: Look): Promise<number[][]>;
}
