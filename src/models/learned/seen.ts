// A file knows the rows that it was made from by four bytes of each one's hash. Learned files depend on every step here.
import { createHash } from "node:crypto";

const BYTES = 4;

/** Texts that differ only in case or spacing are one to the features, so one must never certify the other. */
export const textHash = (text: string): Buffer =>
  createHash("sha256").update(text.toLowerCase().replace(/\s+/g, " ").trim()).digest();

const shortHash = (text: string): string => textHash(text).toString("hex", 0, BYTES);

/** The texts, together with those that were stored `before`. */
export function storeSeen(texts: Iterable<string>, before = ""): string {
  const earlier = Buffer.from(before, "base64").toString("hex").match(/.{8}/g) ?? [];
  return Buffer.from([...new Set([...earlier, ...Array.from(texts, shortHash)])].sort().join(""), "hex").toString(
    "base64",
  );
}

/** Whether a text is one of those stored. With 100,000 stored, one new text in 40,000 is taken for one. */
export function restoreSeen(stored: string): (text: string) => boolean {
  const bytes = Buffer.from(stored, "base64");
  const hashes = new Set<number>();
  for (let at = 0; at + BYTES <= bytes.length; at += BYTES) hashes.add(bytes.readInt32BE(at));
  return (text) => hashes.has(textHash(text).readInt32BE());
}
