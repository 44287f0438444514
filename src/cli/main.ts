#!/usr/bin/env node
const args = process.argv.slice(2);
// A hook runs at every stop of an agent and must always exit 0, so it goes round the flag parser.
if (args[0] === "hook" && !args.includes("--help") && !args.includes("-h")) {
  // What the build makes of `commands/hook.ts`.
  await (await import(new URL("hook.js", import.meta.url).href)).main();
} else await (await import("./start/program.js")).main(args);
