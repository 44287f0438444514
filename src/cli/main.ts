#!/usr/bin/env node
import { honourProxyVariables } from "../settings/proxy.js";

honourProxyVariables();
// A hook runs at every stop of an agent and must always exit 0, so it goes round the flag parser.
const { main } = await (process.argv[2] === "hook" ? import("./start/hook.js") : import("./start/program.js"));
await main(process.argv.slice(2));
