// What a report is made of. HTML and Markdown each show these in their own way. Every string is plain text.
import { percent } from "../text/wording.js";

export interface Bar {
  label: string;
  share: number;
  /** The part of `share` that is unsure. */
  unsure: number;
  rows: number;
}

export interface Shares {
  columns: string[];
  rows: { label: string; count: number; shares: number[] }[];
  /** Whether each row's shares add up to the whole. */
  isWhole: boolean;
  /** Whether the columns are the levels of a scale. */
  isScale: boolean;
}

export type Block =
  | { type: "text"; text: string; tone?: "quiet" | "alarm" | "calm" }
  | { type: "figures"; figures: [value: string, label: string][] }
  | { type: "bars"; bars: Bar[] }
  | ({ type: "shares"; heading: string } & Shares)
  | { type: "table"; rows: string[][] }
  | { type: "texts"; lists: { title: string; texts: { text: string; note?: string }[] }[] }
  | { type: "section"; title: string; note?: string; blocks: Block[]; isFolded?: boolean };

export type Section = Extract<Block, { type: "section" }>;

/** A share that is neither none nor all never reads as if it were. */
export function shareText(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  return share < 1 && share > 0.999 ? ">99.9%" : percent(share, share === 0 || share === 1 ? 0 : 1);
}

/** A user's text on one line, without the characters by which it could drive a terminal or turn other text around. */
export const plainText = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[\s\u0085]+/g, " ")
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\uFFFD");
