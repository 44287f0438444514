import { execFile } from "node:child_process";
import { cp, mkdir, mkdtemp, readdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { codeOf, messageOf } from "../../../core/errors.js";
import { findPackage, manifestIn } from "../../../settings/find-package.js";
import { RUNTIME } from "./pins.js";
import { runtimeFolder } from "./store.js";
import { COPY_INSTEAD, HOSTED_INSTEAD, unavailable } from "./unavailable.js";

const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-arm64", "win32-x64", "win32-arm64"];

function thisPlatform(): string {
  // The report is untyped. Its header names glibc's version unless the C library is musl.
  const report = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  const musl = process.platform === "linux" && !report.header.glibcVersionRuntime;
  return `${process.platform}-${process.arch}${musl ? "-musl" : ""}`;
}

/** Throws unless ONNX Runtime has a build for the platform. */
export function checkPlatform(platform: string = thisPlatform()): void {
  if (PLATFORMS.includes(platform)) return;
  const name = platform.endsWith("musl")
    ? "Alpine or other musl systems"
    : platform.replace("darwin-x64", "Intel Macs");
  throw unavailable(
    `the embedded model needs ONNX Runtime, which has no build for ${name}`,
    "Run sayso in a Debian-based container, such as node:22-slim",
    HOSTED_INSTEAD,
  );
}

async function writeManifests(folder: string): Promise<void> {
  const dependencies = Object.fromEntries(Object.keys(RUNTIME.integrity).map((name) => [name, RUNTIME.version]));
  // The lock file makes npm check each package's hash. It leaves out what only the install script needs.
  const locked = Object.entries(RUNTIME.integrity).map(([name, integrity]) => [
    `node_modules/${name}`,
    { version: RUNTIME.version, integrity },
  ]);
  const packages = { "": { dependencies }, ...Object.fromEntries(locked) };
  await writeFile(join(folder, "package.json"), JSON.stringify({ private: true, dependencies }));
  await writeFile(join(folder, "package-lock.json"), JSON.stringify({ lockfileVersion: 3, packages }));
}

async function runNpm(cwd: string): Promise<void> {
  const flags = [
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
    "--global=false",
    "--dry-run=false",
    "--fetch-retries=1",
  ];
  const running = promisify(execFile)("npm", ["ci", "--prefix=.", ...flags], {
    cwd,
    shell: process.platform === "win32",
  });
  const stop = (): boolean => running.child.kill();
  process.once("exit", stop);
  try {
    await running;
  } catch (error) {
    if (codeOf(error) === "ENOENT") {
      throw unavailable(
        "the embedded model's runtime is installed with npm, which is not on the PATH",
        "Install npm",
        `add onnxruntime-node@${RUNTIME.version} to your project with its install script off`,
        COPY_INSTEAD,
      );
    }
    // Only npm's code is passed on: the rest of its output can quote a registry's password.
    const code = messageOf(error).match(/npm (?:error|ERR!) code (\w+)/)?.[1] ?? "npm failed";
    const remedy = code === "ENOSPC" ? "Free some disk space" : "Check that `npm view onnxruntime-node` works here";
    throw unavailable(
      `npm could not install onnxruntime-node ${RUNTIME.version}: ${code}`,
      remedy,
      COPY_INSTEAD,
      HOSTED_INSTEAD,
    );
  } finally {
    process.off("exit", stop);
  }
}

/** Has `fill` make a runtime's folder, which appears whole or not at all. */
async function place(target: string, fill: (folder: string) => Promise<void>): Promise<void> {
  const store = dirname(target);
  await mkdir(store, { recursive: true });
  for (const leftover of await readdir(store)) {
    if (leftover.startsWith(basename(target))) await rm(join(store, leftover), { recursive: true, force: true });
  }
  const folder = await mkdtemp(`${target}.partial-`);
  try {
    const project = join(folder, "runtime");
    await mkdir(project);
    await fill(project);
    await rename(project, target);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Installs the pinned runtime through the user's npm. */
export const installRuntime = (store: string): Promise<void> =>
  place(runtimeFolder(store), async (folder) => {
    await writeManifests(folder);
    await runNpm(folder);
  });

/** Copies an installed `onnxruntime-node`, with the one package that it needs to run. */
export const copyRuntime = (store: string, runtime: string): Promise<void> =>
  place(runtimeFolder(store, String(manifestIn(runtime).version)), async (folder) => {
    for (const name of Object.keys(RUNTIME.integrity)) {
      const installed = findPackage(name, runtime);
      if (!installed) throw unavailable(`${runtime} lacks ${name}`, "Install the project's packages again");
      await cp(installed, join(folder, "node_modules", name), { recursive: true, dereference: true });
    }
  });
