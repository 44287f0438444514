#!/usr/bin/env node
import { honourProxyVariables } from "../settings/proxy.js";

honourProxyVariables();
// A hook runs at every stop of an agent and must always exit 0, so it goes round the flag parser.
const name = process.argv[2] === "hook" ? "hook" : "program";
const { main } = await import(`./start/${name}.ts`);
await main(process.argv.slice(2));
