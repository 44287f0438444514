import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../../../../test/run.js";
import { cpuQuota } from "./cores.js";

const version1 = (group, quota) => ({
  [`cpu${group}/cpu.cfs_quota_us`]: quota,
  [`cpu${group}/cpu.cfs_period_us`]: 100000,
});

it.each([
  ["a container, version 2", "0::/", { "cpu.max": "150000 100000" }, 1.5],
  ["less than a core", "0::/", { "cpu.max": "25000 100000" }, 0.25],
  ["no limit, version 2", "0::/", { "cpu.max": "max 100000" }, Infinity],
  ["a limit on the slice above", "0::/a/b", { "a/cpu.max": "200000 100000", "a/b/cpu.max": "400000 100000" }, 2],
  ["a container, version 1", "5:cpuset:/x\n4:cpu,cpuacct:/docker/abc\n0::/", version1("", 300000), 3],
  ["a service, version 1", "5:cpuacct:/x\n4:cpu:/a\n0::/y", { ...version1("", -1), ...version1("/a", 50000) }, 0.5],
  ["no limit, version 1", "1:cpu:/", version1("", -1), Infinity],
  ["a system without control groups", undefined, {}, Infinity],
])("reads the CPU quota of %s", (_, groups, files, quota) => {
  const root = scratchFolder();
  function write(path, text) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `${text}\n`);
  }
  if (groups) write("proc/self/cgroup", groups);
  for (const [path, text] of Object.entries(files)) write(`sys/fs/cgroup/${path}`, text);
  expect(cpuQuota(root)).toBe(quota);
});
