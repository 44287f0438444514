// Fits the embedded model's constants. Run it from the repository's root, on the folder of the public data sets:
//   node training/fit-entailment.js FOLDER
import { loadSource } from "./load-source.js";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("usage: node training/fit-entailment.js FOLDER");
const { main } = await loadSource(new URL("entailment/main.js", import.meta.url));
await main(folder);
