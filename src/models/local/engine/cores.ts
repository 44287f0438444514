// Node 20 knows nothing of a container's CPU quota, and later versions overlook one of less than a core.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";

function contentOf(...path: string[]): string {
  try {
    return readFileSync(join(...path), "utf8");
  } catch {
    return "";
  }
}

/** Version 2 has the quota and its period in one file, and version 1 in two. No limit is "max" or -1. */
function quotaOf(mount: string, group: string): number {
  const inVersion1 = (file: string): string => contentOf(mount, "cpu", group, file);
  const both =
    contentOf(mount, group, "cpu.max") || `${inVersion1("cpu.cfs_quota_us")} ${inVersion1("cpu.cfs_period_us")}`;
  const [quota = 0, period = 0] = both.split(" ").map(Number);
  return quota > 0 && period > 0 ? quota / period : Number.POSITIVE_INFINITY;
}

/** How many cores' time the process may use: the least that its control group, or one above that, allows. */
export function cpuQuota(root = "/"): number {
  const groups = contentOf(root, "proc/self/cgroup");
  const [, own = ""] = /^\d+:(?:\w+,)*cpu(?:,\w+)*:(.*)$/m.exec(groups) ?? /^0::(.*)$/m.exec(groups) ?? [];
  // A container may see its own group at the top of the mount, whatever the host calls it.
  const upwards = own.split("/").map((_, depth, names) => names.slice(0, depth + 1).join("/"));
  return Math.min(...upwards.map((group) => quotaOf(join(root, "sys/fs/cgroup"), group)));
}

export const usableCores = (): number => Math.min(availableParallelism(), Math.ceil(cpuQuota()));
