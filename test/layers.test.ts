import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, it } from "vitest";
import { root } from "./run.js";

const WAYS_IN = ["cli", "server", "hosts", "frameworks"];
const LAYERS = [
  ["core"],
  ["stats", "text", "files"],
  ["wire", "tables", "journal", "settings"],
  ["models"],
  ["run"],
  ["tools", "nudge", "batch", "report", "eval", "learn", "label"],
  ["resolve"],
  ["api"],
  ["entries", "testing"],
  WAYS_IN,
];
const folderOf = (file) => file.split("/")[0];
const layerOf = (file) => LAYERS.findIndex((folders) => folders.includes(folderOf(file)));

const files = readdirSync(join(root, "src"), { recursive: true })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => /(?<!\.test|\.test-d)\.ts$/.test(file) && !file.includes("fixtures"));

/** Type-only and dynamic imports count. */
const imports = files.flatMap((file) => {
  const code = readFileSync(join(root, "src", file), "utf8").replace(/^\s*(\/?\*|\/\/).*/gm, "");
  return [...code.matchAll(/(?:\bfrom |\bimport\(\s*|^import )"([^"]+)"/gm)].map(([, name]) => {
    const isOwn = name.startsWith(".");
    return { file, isOwn, target: isOwn ? posix.join(file, "..", name).replace(/\.js$/, ".ts") : name };
  });
});
const own = imports.filter(({ isOwn }) => isOwn);

function reachedFrom(starts) {
  const reached = new Set(
    starts.flatMap((start) => own.filter(({ file }) => file === start).map(({ target }) => target)),
  );
  for (const each of reached) for (const { file, target } of own) if (file === each) reached.add(target);
  return reached;
}

it("keeps every source file in a layer", () => {
  expect(own.length).toBeGreaterThan(files.length);
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
});

it("points no import up the layers", () => {
  expect(own.filter(({ file, target }) => layerOf(target) > layerOf(file))).toEqual([]);
});

it("lets no way in import another, but for the command that starts it", () => {
  const starts = ({ file, target }) => /^cli\/(commands|start)\//.test(file) && /^(server|hosts)\//.test(target);
  const isSideways = ({ file, target }) => WAYS_IN.includes(folderOf(target)) && folderOf(file) !== folderOf(target);
  expect(own.filter((each) => isSideways(each) && !starts(each))).toEqual([]);
});

it("has no circles", () => {
  expect(files.filter((file) => reachedFrom([file]).has(file))).toEqual([]);
});

it("has a core that imports nothing", () => {
  expect(imports.filter(({ file, isOwn }) => folderOf(file) === "core" && !isOwn)).toEqual([]);
});

it("has hosted models and wrappers that need no Node built-in, the journal's aside", () => {
  const portable = files.filter((file) => /^models\/(hosted|wrappers)\/(?!journal)/.test(file));
  const reached = new Set([...portable, ...reachedFrom(portable)]);
  expect(imports.filter(({ file, target }) => reached.has(file) && target.startsWith("node:"))).toEqual([]);
});
