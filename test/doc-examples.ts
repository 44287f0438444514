import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.js";

export const docBlocks = (page) =>
  [...readFileSync(join(root, page), "utf8").matchAll(/^```(\w*)\n(.*?)^```/gms)].map(([, language, code]) => ({
    language,
    code,
  }));

/** The one fenced block of a doc page that holds `phrase`, so that a test runs what the reader sees. */
export function docExample(page, phrase) {
  const found = docBlocks(page).filter(({ code }) => code.includes(phrase));
  if (found.length !== 1) throw new Error(`${page} has ${found.length} examples with "${phrase}", not one`);
  return found[0].code;
}

/** The arguments of a `sayso` command line, in which double quotes keep words together. */
export const argumentsOf = (line) =>
  line
    .match(/"[^"]*"|\S+/g)
    .slice(1)
    .map((word) => word.replaceAll('"', ""));
