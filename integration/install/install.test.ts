import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { installFromGit, installGlobally, installTarball, newUser, pageLines } from "../../test/install-page.js";
import { root, scratchFolder } from "../../test/run.js";

const installed = (path) => join(root, "integration/install/node_modules", path);
const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const tarball = `./sayso-${version}.tgz`;
const slow = { timeout: 900_000 };

// npm 12 needs Node 22.
const programs = scratchFolder();
symlinkSync(installed("node/bin/node"), join(programs, "node"));
symlinkSync(installed("npm/bin/npm-cli.js"), join(programs, "npm"));
const user = await newUser(programs);

beforeAll(async () => {
  expect(await user.shell("npm --version", ".")).toMatch(/^12\./);
  await user.shell(pageLines("git clone"), ".");
});

describe("npm 12", () => {
  it("builds a fresh clone, which answers", async () => {
    const ask = /sayso (ask .*)/.exec(pageLines("npm install -g ."))[1];
    expect(await user.shell(`node dist/cli.js ${ask}`, "sayso")).toContain("Is it urgent? yes");
  });

  it("installs the command globally, and uninstalls it", () => installGlobally(user));

  it("refuses a git URL by default", async () => {
    user.newProject("refused");
    expect((await user.attempt("npm install git+REPOSITORY_URL", "refused")).stderr).toContain("EALLOWGIT");
  });

  it("installs from a git URL with the manual's setting, and answers", slow, () => installFromGit(user));
});

describe("the tarball", () => {
  beforeAll(() => installTarball(user));

  it("passes publint", async () => {
    expect(await user.shell(`"${installed(".bin/publint")}" run ${tarball} --strict`, "my-app")).toContain("All good");
  });

  it("passes arethetypeswrong, with no rule ignored", async () => {
    expect(await user.shell(`"${installed(".bin/attw")}" ${tarball}`, "my-app")).toContain("No problems found");
  });

  it("gives its types to a CommonJS program", async () => {
    const program = `
      import { choice, decide } from "sayso";
      import "sayso/testing";
      decide({ input: "", questions: { team: choice("Which team?", { refund: null, other: null }) } }).then(({ answers }) => {
        const team: "refund" | "other" = answers.team.choice;
        // @ts-expect-error
        const wrong: "bug" = answers.team.choice;
      });`;
    writeFileSync(join(user.home, "my-app/program.cts"), program);
    const types = `--types node --typeRoots "${join(root, "node_modules/@types")}"`;
    await user.shell(
      `"${join(root, "node_modules/.bin/tsc")}" --module node16 --strict --noEmit ${types} program.cts`,
      "my-app",
    );
  });

  it("upgrades a project when it is installed again under the same name", async () => {
    writeFileSync(join(user.home, "sayso/CHANGELOG.md"), "Newer");
    await user.shell(pageLines("npm pack").replace("npm pack", "npm pack --ignore-scripts"), "sayso");
    expect(readFileSync(join(user.home, "my-app/node_modules/sayso/CHANGELOG.md"), "utf8")).toBe("Newer");
  });
});
