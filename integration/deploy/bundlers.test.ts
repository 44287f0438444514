import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { startFakeEndpoint } from "../../dist/testing.js";
import { docExample } from "../../test/doc-examples.js";
import { root, sayso, scratchFolder } from "../../test/run.js";
import { freePort } from "../free-port.js";
import {
  copyQuickly,
  input,
  learnedFile,
  manifest,
  must,
  newProject,
  team,
  tools,
  urgent,
  usualAnswers,
  write,
} from "./project.js";

// A long time-out takes the way through undici, as a proxy does.
const APP = `
import { decide, hostedModel, SaysoError } from "sayso";

const attempt = (model, questions) =>
  decide({ model, questions, input: ${JSON.stringify(input)} }).then(
    ({ answers, warnings }) => ({ answers, warnings }),
    (error) => ({ isSaysos: error instanceof SaysoError, message: error.message }),
  );

export async function tryAll() {
  const [urgent, team] = ${JSON.stringify([urgent, team])};
  const { ENDPOINT: endpoint, LEARNED } = process.env;
  return {
    hosted: await attempt(undefined, urgent),
    patient: await attempt(hostedModel({ endpoint, model: "mine", timeoutSeconds: 600 }), urgent),
    local: await attempt("local", urgent),
    learned: await attempt(LEARNED, team),
  };
}`;
const MAIN = 'import { tryAll } from "./app.js"; tryAll().then((all) => console.log(JSON.stringify(all)));';

const fake = await startFakeEndpoint({ script: { urgent: 0.9 } });
afterAll(() => fake.close());
const project = newProject({ "app.js": APP, "main.js": MAIN });
const usual = await usualAnswers();

/** The variables of a machine whose settings name a hosted model and turn the journal on. */
function newMachine() {
  const home = scratchFolder();
  const endpoint = fake.endpoints.decisions;
  write(home, { "config.jsonc": JSON.stringify({ journal: true, decisions: { endpoint, model: "mine" } }) });
  return { SAYSO_HOME: home, ENDPOINT: endpoint, LEARNED: learnedFile, NODE_PATH: "", DO_NOT_TRACK: "1" };
}

const answers = { urgent: expect.objectContaining({ probability: 0.9 }) };

function expectOnlyHosted(results, line) {
  const hosted = { answers, warnings: [expect.stringContaining(line)] };
  const refused = { isSaysos: true, message: expect.stringContaining(line) };
  expect(results).toEqual({ hosted, patient: hosted, local: refused, learned: refused });
}

async function expectAll(results, env) {
  const hosted = { answers, warnings: [] };
  expect(results).toMatchObject({ hosted, patient: hosted });
  expect(results).toMatchObject({ local: { answers: usual.local }, learned: { answers: usual.learned } });
  expect((await sayso(["log", "--json"], { env })).stdout.match(/"origin"/g)).toHaveLength(4);
}

const bun = join(tools, "@oven", readdirSync(join(tools, "@oven"))[0], "bin/bun");
const esbuild = join(root, "node_modules/.bin/esbuild");
const forNode = (format) => ["--bundle", "--platform=node", `--format=${format}`, "--log-level=error"];

describe.each([
  ["esbuild's ESM bundle", esbuild, forNode("esm"), "--external:sayso", process.execPath, "main.mjs"],
  ["esbuild's CommonJS bundle", esbuild, forNode("cjs"), "--external:sayso", process.execPath, "main.cjs"],
  ["Bun's bundle", bun, ["build", "--target=bun"], "--external sayso", bun, "main.js"],
])("%s", (_, bundler, flags, line, runtime, name) => {
  async function runBundle(env, { more = [], installed = false, files = {} } = {}) {
    const cwd = scratchFolder();
    await must(bundler, [...flags, ...more, "main.js", `--outfile=${join(cwd, name)}`], { cwd: project, env });
    write(cwd, files);
    if (installed) symlinkSync(join(project, "node_modules"), join(cwd, "node_modules"));
    return JSON.parse(await must(runtime, [name], { cwd, env }));
  }

  it("asks hosted models away from node_modules, and gives the line for the rest", async () => {
    expectOnlyHosted(await runBundle(newMachine()), line);
  });

  it("runs every model and the journal with that line", async () => {
    const env = newMachine();
    await expectAll(await runBundle(env, { more: line.split(" "), installed: true }), env);
  });

  it("gives the line, where another release is installed beside it", async () => {
    const files = {
      "node_modules/sayso/package.json": JSON.stringify(manifest),
      "node_modules/sayso/dist/build-id.txt": "another",
    };
    const results = await runBundle(newMachine(), { files });
    expectOnlyHosted(results, line);
    expect(results.local.message).toContain("another release");
  });

  it("runs them without the line too, where sayso is installed beside it", async () => {
    const env = newMachine();
    await expectAll(await runBundle(env, { installed: true }), env);
  });
});

describe("a Next.js route", () => {
  const line = 'serverExternalPackages: ["sayso"]';

  beforeAll(() => {
    const route = 'import { tryAll } from "../app.js"; export const POST = async () => Response.json(await tryAll());';
    write(project, { "app/route.js": route });
    const installed = readdirSync(join(project, "node_modules"));
    for (const name of readdirSync(tools).filter((name) => !/^(\.|onnx|@oven|@cloudflare)/.test(name)))
      if (!installed.includes(name)) copyQuickly(join(tools, name), join(project, "node_modules", name));
  });

  /** Builds a standalone server, and asks it with the project gone, so that it has only what Next.js took along. */
  async function askRoute(config, env) {
    write(project, {
      "own.config.js": config,
      "next.config.js": 'import own from "./own.config.js"; export default { ...own, output: "standalone" };',
    });
    const building = { cwd: project, env: { NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: "production" } };
    expect(await must(process.execPath, ["node_modules/next/dist/bin/next", "build"], building)).not.toMatch(
      /warning/i,
    );
    const cwd = join(scratchFolder(), "image");
    renameSync(join(project, ".next/standalone"), cwd);
    renameSync(project, `${project}-gone`);
    onTestFinished(() => renameSync(`${project}-gone`, project));
    const port = String(await freePort());
    const server = spawn(process.execPath, ["server.js"], {
      cwd,
      env: { ...process.env, ...env, HOSTNAME: "127.0.0.1", PORT: port },
    });
    onTestFinished(() => server.kill());
    await once(server.stdout, "data");
    return (await fetch(`http://127.0.0.1:${port}`, { method: "POST" })).json();
  }

  it("asks hosted models, and gives the line for the rest", async () => {
    expectOnlyHosted(await askRoute("export default {};", newMachine()), line);
  });

  it("runs every model and the journal with that line", async () => {
    const env = newMachine();
    await expectAll(await askRoute(docExample("docs/guides/deploy.md", line), env), env);
  });
});
