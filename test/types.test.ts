import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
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
    const blocks = [
      ...readFileSync(join(root, `docs/reference/${page}.md`), "utf8").matchAll(/^```[jt]s\n(.*?)^```/gms),
    ];
    for (const [index, [, source]] of blocks.entries()) writeFileSync(join(folder, `${page}-${index}.ts`), source);
  }
  expect(await compile("test/types")).toMatchObject({ code: 0, stdout: "" });
});
