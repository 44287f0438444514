import { join } from "node:path";
import { expect, it } from "vitest";
import { root, run } from "./run.js";

it("passes the type tests, which are the *.test-d.ts files", async () => {
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  expect(await run(process.execPath, [tsc, "-p", "tsconfig.type-tests.json"])).toMatchObject({ code: 0, stdout: "" });
});
