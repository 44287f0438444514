import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { docBlocks } from "./doc-examples.js";
import { root, run } from "./run.js";

const compile = (project) => run(process.execPath, [join(root, "node_modules/typescript/bin/tsc"), "-p", project]);

it("passes the type tests, which are the *.test-d.ts files", async () => {
  expect(await compile("tsconfig.type-tests.json")).toMatchObject({ code: 0, stdout: "" });
});

it("compiles a strict program, and the examples of the manual's pages on asking, against the built types", async () => {
  // Inside the package, so that "sayso" names it.
  const folder = join(root, ".scratch/manual");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const page of ["decide", "examples", "journal", "tags", "wrappers"]) {
    const blocks = docBlocks(`docs/reference/${page}.md`).filter(({ language }) => ["js", "ts"].includes(language));
    for (const [index, { code }] of blocks.entries()) writeFileSync(join(folder, `${page}-${index}.ts`), code);
  }
  expect(await compile("test/types")).toMatchObject({ code: 0, stdout: "" });
});
