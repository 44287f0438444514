// Installs each area's own packages, then runs the integration tests. Name areas to run only those.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const named = process.argv.slice(2);
const areas = readdirSync(here, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== "node_modules")
  .map((entry) => entry.name)
  .filter((area) => named.length === 0 || named.includes(area));
if (areas.length === 0) throw new Error(`integration/ has no area named ${named.join(" or ")}`);

for (const area of areas) {
  const cwd = join(here, area);
  if (existsSync(join(cwd, "package.json"))) execFileSync("npm", ["ci"], { cwd, stdio: "inherit" });
  if (existsSync(join(cwd, "install.sh"))) execFileSync("bash", ["install.sh"], { cwd, stdio: "inherit" });
}
const filters = areas.map((area) => `integration/${area}/`);
execFileSync("npx", ["vitest", "run", "--config", "integration/vitest.config.js", ...filters], {
  cwd: join(here, ".."),
  stdio: "inherit",
});
