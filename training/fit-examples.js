// Fits what a choice's examples count for. Run it from the repository's root, on the folder of the public data sets:
//   node training/fit-examples.js FOLDER
import { loadSource } from "./load-source.js";

process.env.ORT_DISABLE_TELEMETRY = "1";
const [folder] = process.argv.slice(2);
if (!folder) throw new Error("usage: node training/fit-examples.js FOLDER");
const { main } = await loadSource(new URL("examples/main.js", import.meta.url));
await main(folder);
