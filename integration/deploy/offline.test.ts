import { once } from "node:events";
import { chmodSync, cpSync, createReadStream, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { RUNTIME } from "../../src/models/local/pull/pins.js";
import { docExample } from "../../test/doc-examples.js";
import { nestedNpmEnv, root, scratchFolder } from "../../test/run.js";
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

const SERVER = `
import { decide } from "sayso";
const ask = async (model, questions) => (await decide({ model, questions, input: ${JSON.stringify(input)} })).answers;
const [urgent, team] = ${JSON.stringify([urgent, team])};
console.log(JSON.stringify({ local: await ask("local", urgent), learned: await ask("triage.sayso.json", team) }));`;

const models = process.env.SAYSO_MODELS;
const usual = await usualAnswers();

/** A mirror of the hub, which serves the tests' own models folder. */
async function startMirror() {
  const server = createServer(({ url }, response) =>
    createReadStream(join(models, url.replace("/resolve/", "/"))).pipe(response),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** What a user would build from. */
async function buildContext(env) {
  const [context, source] = [scratchFolder(), scratchFolder()];
  for (const name of manifest.files) cpSync(join(root, name), join(source, name), { recursive: true });
  write(source, { "package.json": JSON.stringify({ ...manifest, scripts: {} }) });
  const tarball = (await must("npm", ["pack", "--silent", source], { cwd: context, env })).trim();
  write(context, { "server.js": SERVER, "package.json": '{ "type": "module" }' });
  cpSync(learnedFile, join(context, "triage.sayso.json"));
  await must("npm", ["install", "--package-lock-only", `./${tarball}`], { cwd: context, env });
  return context;
}

// Each step is run as it is written, with a folder in place of the image. Only root can become another user.
it.runIf(process.getuid() === 0)(
  "runs the manual's Dockerfile, and then its app as another user, read-only, with no home and no network",
  { timeout: 900_000 },
  async () => {
    const builder = { ...nestedNpmEnv, SAYSO_MODELS: undefined, HF_ENDPOINT: await startMirror() };
    const context = await buildContext(builder);
    const image = mkdtempSync(join(tmpdir(), "sayso-image-"));
    onTestFinished(() => rmSync(image, { recursive: true }));
    chmodSync(image, 0o755);
    const env = {};
    let [cwd, user, command] = [];
    const steps = {
      FROM: () => {},
      WORKDIR(path) {
        cwd = join(image, path);
        mkdirSync(cwd);
      },
      ENV(pair) {
        const [name, value] = pair.split("=");
        env[name] = value.startsWith("/") ? join(image, value) : value;
      },
      COPY: (paths) => must("sh", ["-c", `cp ${paths.replace(/\S+$/, '"$0/$&"')}`, cwd], { cwd: context }),
      RUN: (line) => must("sh", ["-c", line], { cwd, env: { ...builder, ...env } }),
      USER: (id) => (user = id),
      CMD: (json) => (command = JSON.parse(json)),
    };
    for (const line of docExample("docs/guides/deploy.md", "FROM node").trim().split("\n")) {
      const [, instruction, rest] = /^(\w+) (.*)/.exec(line);
      await steps[instruction](rest);
    }

    // The base image's own, where any user can run it.
    copyQuickly(process.execPath, join(image, "bin/node"));
    const variables = Object.entries({ ...env, PATH: join(image, "bin") }).map((pair) => pair.join("="));
    const asUser = ["setpriv", `--reuid=${user}`, `--regid=${user}`, "--clear-groups", "env", "-i", ...variables];
    const readOnly = 'mount --bind -o ro "$0" "$0" && cd "$PWD" && exec "$@"';
    const printed = await must("unshare", ["--mount", "--net", "sh", "-c", readOnly, image, ...asUser, ...command], {
      cwd,
    });
    expect(JSON.parse(printed)).toEqual(usual);
  },
);

it("runs on the oldest onnxruntime-node of the peer range, and pulls a folder that works without the project", async () => {
  const oldest = `1.${RUNTIME.oldestMinor}.0`;
  expect(manifest.peerDependencies["onnxruntime-node"]).toBe(`^${oldest}`);
  const cwd = newProject({ "server.js": SERVER });
  cpSync(learnedFile, join(cwd, "triage.sayso.json"));
  const own = ["onnxruntime-node", "onnxruntime-common"].map((name) => [
    join(tools, name),
    join(cwd, "node_modules", name),
  ]);
  for (const [from, to] of own) copyQuickly(from, to);
  // Without the int8 weights, which this runtime has to make too.
  const store = scratchFolder();
  for (const owner of ["MoritzLaurer", "Xenova"]) copyQuickly(join(models, owner), join(store, owner));
  for (const path of readdirSync(store, { recursive: true })) if (path.includes("int8")) rmSync(join(store, path));
  const env = { SAYSO_MODELS: store, HF_HUB_OFFLINE: "1", NODE_PATH: "" };

  await must(process.execPath, ["node_modules/sayso/dist/cli.js", "pull"], { cwd, env });
  expect(readdirSync(store)).toContain(`onnxruntime-${oldest}`);
  for (const [, folder] of own) rmSync(folder, { recursive: true });
  const { local, learned } = JSON.parse(await must(process.execPath, ["server.js"], { cwd, env }));
  expect(Math.abs(local.urgent.probability - usual.local.urgent.probability)).toBeLessThan(0.03);
  expect(learned.team.confidence).toBeCloseTo(usual.learned.team.confidence, 4);
});
