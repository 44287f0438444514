import {
  chmodSync,
  linkSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { replaceFile, replaceFileFrom } from "./replace.js";
import { checkOutput } from "./writable.js";

let folder = "";
const at = (name) => join(folder, name);
const textOf = (name) => readFileSync(at(name), "utf8");
beforeEach(() => {
  folder = mkdtempSync(join(process.env.SAYSO_HOME, "files-"));
  writeFileSync(at("old"), "old");
});

describe.each([
  ["replaceFile", async (path, text, options) => replaceFile(path, text, options)],
  ["replaceFileFrom", (path, text, options) => replaceFileFrom(path, [text], options)],
])("%s", (_, replace) => {
  it("keeps a file's mode and its link", async () => {
    chmodSync(at("old"), 0o640);
    symlinkSync("old", at("link"));
    await replace(at("link"), "new", { mode: 0o666 });
    expect(textOf("old")).toBe("new");
    expect(statSync(at("old")).mode & 0o777).toBe(0o640);
    expect(lstatSync(at("link")).isSymbolicLink()).toBe(true);
  });

  it("makes the file that a link names, with its folder and the given mode", async () => {
    symlinkSync("deep/new", at("link"));
    await replace(at("link"), "new", { mode: 0o600 });
    expect(textOf("deep/new")).toBe("new");
    expect(statSync(at("deep/new")).mode & 0o777).toBe(0o600);
  });

  it("names a path that cannot be written", async () => {
    await expect(replace(at("old/new"), "new")).rejects.toThrow(`${at("old/new")} cannot be written (ENOTDIR)`);
  });
});

it("leaves the file untouched, and no draft, when the content breaks off", async () => {
  async function* broken() {
    yield "half";
    throw new Error("no more rows");
  }
  await expect(replaceFileFrom(at("old"), broken())).rejects.toThrow("no more rows");
  expect(textOf("old")).toBe("old");
  expect(readdirSync(folder)).toEqual(["old"]);
});

it("lets an output replace a file only when asked, and never an input under any name", () => {
  linkSync(at("old"), at("twin"));
  expect(() => checkOutput(at("old"), { reads: [] })).toThrow(/already exists\n.*--overwrite/);
  expect(() => checkOutput(at("old"), { reads: [], overwrite: true })).not.toThrow();
  expect(() => checkOutput(at("twin"), { reads: [at("old")], overwrite: true })).toThrow(/this command reads/);
});
