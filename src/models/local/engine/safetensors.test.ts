import { readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../../../../test/run.js";
import { isWhole, openSafetensors, writeSafetensors } from "./safetensors.js";

it("finds what it wrote, and notices a file that is missing or cut short", () => {
  const path = join(scratchFolder(), "w.safetensors");
  expect(isWhole(path)).toBe(false);
  writeSafetensors(path, [
    ["scales", { data: Float32Array.of(1.5), dims: [1] }],
    ["integers", { data: Int8Array.of(1, 2, 3, 4), dims: [2, 2] }],
  ]);
  const { type, dims, offset, length } = openSafetensors(path).tensor("integers");
  expect([type, dims, [...readFileSync(path).subarray(offset, offset + length)]]).toEqual(["I8", [2, 2], [1, 2, 3, 4]]);
  expect(isWhole(path)).toBe(true);
  truncateSync(path, statSync(path).size - 1);
  expect(isWhole(path)).toBe(false);
});
