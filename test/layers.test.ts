import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, it } from "vitest";
import { root } from "./run.js";

const LAYERS = [
  ["core"],
  ["journal", "settings"],
  ["wire", "measure", "tables"],
  ["models"],
  ["tools", "nudge", "batch", "learn"],
  ["api"],
  ["cli", "server", "hosts", "frameworks"],
];
const layerOf = (file) => LAYERS.findIndex((folders) => folders.includes(file.split(sep)[0]));

const imports = readdirSync(join(root, "src"), { recursive: true })
  .filter((file) => /(?<!\.test|\.test-d)\.ts$/.test(file) && !file.includes("fixtures"))
  .flatMap((file) =>
    [...readFileSync(join(root, "src", file), "utf8").matchAll(/^(?! \*).*(?:from |import\(|^import )"([^"]+)"/gm)].map(
      ([, target]) => ({ file, target }),
    ),
  );

it("keeps every source file in a layer", () => {
  expect(imports.length).toBeGreaterThan(0);
  expect(imports.filter(({ file }) => layerOf(file) < 0)).toEqual([]);
});

it("points no import up the layers", () => {
  const upward = ({ file, target }) => target.startsWith(".") && layerOf(join(dirname(file), target)) > layerOf(file);
  expect(imports.filter(upward)).toEqual([]);
});

it("has a core that imports nothing", () => {
  expect(imports.filter(({ file, target }) => layerOf(file) === 0 && !target.startsWith("./"))).toEqual([]);
});
