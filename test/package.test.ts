import { cpSync, existsSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, it } from "vitest";
import { root, run, scratchFolder, script } from "./run.js";

// What `npm test` exports would send a nested npm back to this repository.
const env = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /^npm_/.test(name))
    .map((name) => [name, undefined]),
);

async function must(program, args, cwd) {
  const { code, stdout, stderr } = await run(program, args, { cwd, env });
  expect(code, stderr).toBe(0);
  return stdout;
}

// A copy, because packing builds again, and other tests are using dist/.
const source = scratchFolder();
beforeAll(async () => {
  const filter = (path) => !["node_modules", "dist", ".git", ".scratch"].includes(basename(path));
  cpSync(root, source, { recursive: true, filter });
  await must("git", ["init", "-q"], source);
  await must("git", ["add", "-A"], source);
  await must("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "All"], source);
  symlinkSync(join(root, "node_modules"), join(source, "node_modules"));
});

it.each([
  [
    "the tarball",
    async () => join(source, (await must("npm", ["pack", "--silent"], source)).trim().split("\n").at(-1)),
  ],
  ["a git URL", () => `git+${pathToFileURL(source)}`],
])("installs from %s with a plain npm install, and answers", { timeout: 900_000 }, async (_, address) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "package.json"), "{}");
  await must("npm", ["install", await address()], cwd);
  for (const heavy of ["onnxruntime-node", "bullmq", "@langchain"])
    expect(existsSync(join(cwd, "node_modules", heavy))).toBe(false);

  const text = "Production is down and customers cannot log in.";
  const printed = await must(
    "npm",
    ["exec", "--no", "--", "sayso", "ask", "Is it urgent?", "--text", text, "--json"],
    cwd,
  );
  const { answer } = JSON.parse(printed).answers;
  expect(answer.probability).toBeGreaterThan(0.5);

  const imported = await script(
    `import { decide, predicate } from "sayso";
    await Promise.all(["testing", "nudge", "learn"].map((subpath) => import("sayso/" + subpath)));
    const { answers } = await decide({ input: "${text}", questions: { urgent: predicate("Is it urgent?") } });
    console.log(JSON.stringify(answers.urgent));`,
    { cwd },
  );
  expect(JSON.parse(imported.stdout)).toEqual(answer);
});
