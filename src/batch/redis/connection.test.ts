import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { root, run, scratchFolder } from "../../../test/run.js";
import { connect } from "./connection.js";

it("says what to install when the optional packages are missing", async () => {
  const installed = scratchFolder();
  for (const name of ["dist", "package.json"]) cpSync(join(root, name), join(installed, name), { recursive: true });
  for (const name of Object.keys(JSON.parse(readFileSync(join(root, "package.json"), "utf8")).dependencies)) {
    const link = join(installed, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(root, "node_modules", name), link, "junction");
  }
  const result = await run(process.execPath, [
    join(installed, "dist/cli.js"),
    "worker",
    "--redis",
    "redis://127.0.0.1:0",
  ]);
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("npm install bullmq@6 ioredis") });
});

it.each(["127.0.0.1:0", "http://:s3cret@127.0.0.1:0", "redis://127.0.0.1:0/s3cret@127.0.0.1:0"])(
  "refuses %s as a Redis URL without repeating it",
  async (redis) => {
    const { message } = await connect({ redis }).catch((error) => error);
    expect(message).toContain("not a Redis URL");
    expect(message).not.toContain("s3cret");
  },
);
