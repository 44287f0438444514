// Follows docs/install.md in a shell, as a new user would, with whichever npm is first on the path.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { docExample } from "./doc-examples.js";
import { nestedNpmEnv, root, run, scratchFolder } from "./run.js";

const INPUT = "Production is down and customers cannot log in.";

/** A user with a repository to clone and a global folder of their own. `programs` is a folder to put first on the path. */
export async function newUser(programs) {
  const [home, repository] = [scratchFolder(), scratchFolder()];
  const prefix = join(home, "global");
  const env = {
    ...nestedNpmEnv,
    PATH: [join(prefix, "bin"), ...(programs ? [programs] : []), process.env.PATH].join(delimiter),
    npm_config_prefix: prefix,
  };

  /** Runs lines in a folder of the user's home. */
  const attempt = (lines, folder) =>
    run("sh", ["-ec", lines.replaceAll("REPOSITORY_URL", pathToFileURL(repository).href)], {
      cwd: join(home, folder),
      env,
    });

  async function shell(lines, folder) {
    const { code, stdout, stderr } = await attempt(lines, folder);
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  }

  // A copy, so that changes that are not yet committed count too.
  const filter = (path) => !["node_modules", "dist", ".git", ".scratch"].includes(basename(path));
  cpSync(root, repository, { recursive: true, filter });
  const commit = "git init -q; git add -A; git -c user.name=test -c user.email=test@example.com commit -qm All";
  await shell(`cd "${repository}"; ${commit}`, ".");

  function newProject(name) {
    mkdirSync(join(home, name));
    writeFileSync(join(home, name, "package.json"), "{}");
  }

  return { home, prefix, attempt, shell, newProject };
}

export const pageLines = (phrase) => docExample("docs/install.md", phrase);

/** The project has sayso without its optional peers, and the command, `import` and `require` give one answer. */
async function expectAnswers({ home, shell }, project) {
  for (const heavy of ["onnxruntime-node", "bullmq", "@langchain"])
    expect(existsSync(join(home, project, "node_modules", heavy))).toBe(false);

  const printed = await shell(`node_modules/.bin/sayso ask "Is it urgent?" --text "${INPUT}" --json`, project);
  const { answer } = JSON.parse(printed).answers;
  expect(answer.probability).toBeGreaterThan(0.5);

  const program = `
    import assert from "node:assert";
    import { createRequire } from "node:module";
    import { decide, predicate } from "sayso";
    const require = createRequire(import.meta.url);
    for (const name of ["sayso", "sayso/edge", "sayso/testing", "sayso/nudge", "sayso/learn", "sayso/batch", "sayso/eval"])
      assert.strictEqual(require(name), await import(name));
    const { answers } = await decide({ input: "${INPUT}", questions: { urgent: predicate("Is it urgent?") } });
    console.log(JSON.stringify(answers.urgent));`;
  writeFileSync(join(home, project, "main.mjs"), program);
  expect(JSON.parse(await shell("node main.mjs", project))).toEqual(answer);
}

export async function installGlobally({ prefix, shell }) {
  expect(await shell(pageLines("npm install -g ."), "sayso")).toContain("Is it urgent? yes");
  expect(existsSync(join(prefix, "bin/sayso"))).toBe(true);
  await shell(pageLines("npm uninstall"), ".");
  expect(existsSync(join(prefix, "bin/sayso"))).toBe(false);
}

export async function installTarball(user) {
  user.newProject("my-app");
  await user.shell(pageLines("npm pack"), "sayso");
  await expectAnswers(user, "my-app");
  expect(JSON.parse(readFileSync(join(user.home, "my-app/node_modules/sayso/package.json"), "utf8")).private).toBe(
    true,
  );
}

export async function installFromGit(user) {
  user.newProject("from-git");
  await user.shell(pageLines("allow-git"), "from-git");
  await expectAnswers(user, "from-git");
}
