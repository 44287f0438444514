import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.js";

/** The one fenced block of a doc page that holds `phrase`, so that a test runs what the reader sees. */
export function docExample(page, phrase) {
  const blocks = [...readFileSync(join(root, page), "utf8").matchAll(/^```\w*\n(.*?)^```/gms)].map((match) => match[1]);
  const found = blocks.filter((block) => block.includes(phrase));
  if (found.length !== 1) throw new Error(`${page} has ${found.length} examples with "${phrase}", not one`);
  return found[0];
}
