// Runs before every test file, so that no test sees the developer's own settings, keys or journal.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll } from "vitest";
import { modelsFolder } from "../src/settings/folders.js";

process.env.SAYSO_MODELS = modelsFolder();
const home = mkdtempSync(join(tmpdir(), "sayso-test-"));
process.env.SAYSO_HOME = home;
// Some tests load the runtime in their own process.
process.env.ORT_DISABLE_TELEMETRY = "1";
for (const name of Object.keys(process.env)) {
  if (/^(SAYSO_MODEL|SAYSO_TOKEN|DEBUG|.*_API_(KEY|TOKEN))$/.test(name)) delete process.env[name];
}
fc.configureGlobal({ seed: 20_261_225 });

afterAll(() => rmSync(home, { recursive: true, force: true }));
