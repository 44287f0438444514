import { appendFileSync, readdirSync, writeFileSync } from "node:fs";

// Never called. Turbopack follows the first form and @vercel/nft, which webpack's builds use, the second.
const HINT = `
import { createRequire as createTracedRequire } from "node:module";
function traced() {
  const require = createTracedRequire(import.meta.url);
  return [require.resolve("./traced.js"), new URL("./traced.js", import.meta.url)];
}
`;

/**
 * Next.js's standalone output and Vercel take along only the files that they can trace from an import. This shows them
 * those that sayso finds at run time.
 */
export function addTracingHints(entryFiles) {
  const weights = readdirSync("weights").map((name) => `new URL("../weights/${name}", import.meta.url);`);
  const lines = [
    "// For file tracers. Nothing runs it.",
    'import "libsql";',
    'import "./model-process.js";',
    ...weights,
  ];
  writeFileSync("dist/traced.js", `${lines.join("\n")}\n`);
  for (const file of entryFiles) appendFileSync(file, HINT);
}
