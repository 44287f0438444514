import { execFileSync } from "node:child_process";
import { expect, vi } from "vitest";

const processes = () =>
  execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state, ...args]) => !state?.startsWith("Z") && args.some((arg) => arg.endsWith("model-process.js")))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));

/** The model processes that a process has started. */
export const childrenOf = (pid) =>
  processes()
    .filter(({ parent }) => parent === pid)
    .map((child) => child.pid);

export const ended = (pid) => vi.waitFor(() => expect(processes().map((each) => each.pid)).not.toContain(pid), 60_000);
