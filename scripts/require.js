// Node can `require()` an ES module, but TypeScript's `module: "node16"` refuses to compile such an import.
// These CommonJS files only hand on the ES modules and their types, so a program never holds two copies of sayso.
import { mkdirSync, writeFileSync } from "node:fs";
import { posix } from "node:path";

/** Writes the files that the `require` conditions of package.json's `exports` name. */
export function writeRequireEntries(exports) {
  for (const { require: entry, types, default: code } of Object.values(exports)) {
    if (!entry) continue;
    const folder = posix.dirname(entry.default);
    const from = (file) => JSON.stringify(posix.relative(folder, file).replace(/\.d\.ts$/, ".js"));
    mkdirSync(folder, { recursive: true });
    writeFileSync(entry.default, `module.exports = require(${from(code)});\n`);
    writeFileSync(entry.types, `// @ts-ignore: Node can require an ES module.\nexport * from ${from(types)};\n`);
  }
}
