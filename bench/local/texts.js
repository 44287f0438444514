// The benchmark's questions and texts, made here so that it needs no data set.
import { readFileSync } from "node:fs";

const written = readFileSync(new URL("../../training/entailment/model-written.jsonl", import.meta.url), "utf8");
const sentences = written
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line).input)
  .filter((input) => typeof input === "string");

/** Short texts, all different, of about a dozen words. */
export const shortTexts = (count) =>
  Array.from({ length: count }, (_, index) =>
    index < sentences.length ? sentences[index] : `${sentences[index % sentences.length]} (${index})`,
  );

export const TWO = ["complaint", "praise"];

const things = ["card", "transfer", "refund", "top up", "account", "password", "statement"];
const troubles = [
  "declined",
  "delayed",
  "fee",
  "limit",
  "lost",
  "cancelled",
  "pending",
  "blocked",
  "renewal",
  "address",
  "fraud",
];
export const SEVENTY_SEVEN = things.flatMap((thing) => troubles.map((trouble) => `${thing} ${trouble}`));
