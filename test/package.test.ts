import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { installFromGit, installGlobally, installTarball, newUser, pageLines } from "./install-page.js";
import { root, run } from "./run.js";

const slow = { timeout: 900_000 };

const user = await newUser();
beforeAll(async () => {
  // This repository's own `npm ci` stands in for the clone's, which integration/install runs.
  await user.shell(pageLines("git clone").replace("npm ci\n", ""), ".");
  symlinkSync(join(root, "node_modules"), join(user.home, "sayso/node_modules"));
});

it("installs from the tarball, and answers", slow, () => installTarball(user));

// After the tarball, since packing has built the clone.
it("installs the command globally, and uninstalls it", slow, () => installGlobally(user));

it("installs from a git URL, and answers", slow, () => installFromGit(user));

it("sends no one to the package that has sayso's name on npm", async () => {
  const fetches = String.raw`\b(npx|bunx|dlx|(npm|pnpm|yarn|bun) (i|install|add|exec))( -\S*)* sayso([^-]|$)`;
  const { stdout } = await run("git", ["grep", "-hE", fetches, "--", ":!*.jsonl"]);
  expect(stdout.split("\n").filter((line) => line && !/\b(never|not|don't)\b|someone else's/i.test(line))).toEqual([]);
});
