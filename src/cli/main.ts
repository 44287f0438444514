#!/usr/bin/env node
import { runHook } from "./start/cached-hook.js";

const args = process.argv.slice(2);
// A hook runs at every stop of an agent and must always exit 0, so it goes round the flag parser.
if (args[0] === "hook" && !args.includes("--help") && !args.includes("-h")) await runHook();
else await (await import("./start/program.js")).main(args);
