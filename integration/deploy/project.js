// Users' projects, made outside this repository so that nothing of it can be found from them.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { decide, predicate } from "../../dist/index.js";
import { root, run, scratchFolder } from "../../test/run.js";

export const tools = join(root, "integration/deploy/node_modules");
export const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** As hard links where the disk allows, so the copy must never be changed in place. */
export function copyQuickly(from, to) {
  mkdirSync(dirname(to), { recursive: true });
  execFileSync("sh", ["-c", 'cp -alT "$0" "$1" 2>/dev/null || cp -aT "$0" "$1"', realpathSync(from), to]);
}

export function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** A project with sayso and its dependencies as npm lays them out, and none of its peers. */
export function newProject(files = {}) {
  const project = scratchFolder();
  for (const name of ["package.json", ...manifest.files])
    cpSync(join(root, name), join(project, "node_modules/sayso", name), { recursive: true });
  const { packages } = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8"));
  for (const [path, { dev, devOptional, peer }] of Object.entries(packages)) {
    const isOutermost = path.lastIndexOf("node_modules/") === 0;
    if (isOutermost && !(dev || devOptional || peer) && existsSync(join(root, path)))
      copyQuickly(join(root, path), join(project, path));
  }
  write(project, { "package.json": '{ "type": "module" }', ...files });
  return project;
}

export async function must(program, args, options) {
  const { code, stdout, stderr } = await run(program, args, options);
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

export const learnedFile = join(root, "src/models/learned/fixtures/version-2.sayso.json");
export const input = "I was charged twice. Please send my money back.";
export const urgent = { urgent: predicate("Is it urgent?") };
export const team = { team: JSON.parse(readFileSync(learnedFile, "utf8")).questions[0].question };

/** What sayso answers from this repository, which also fills the models folder. */
export async function usualAnswers() {
  const local = await decide({ model: "local", input, questions: urgent });
  const learned = await decide({ model: learnedFile, input, questions: team });
  return { local: local.answers, learned: learned.answers };
}
