// What the benchmarks share. Each compares sayso with a peer in the same run, so only ratios carry over.
import { execFile, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

// Extra certificates double the time of `node -e 0`, which would flatter every ratio to it.
delete process.env.NODE_EXTRA_CA_CERTS;

export const root = fileURLToPath(new URL("..", import.meta.url));
export const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Milliseconds that `work` takes. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs Node to its end and gives what it printed. A failure ends the benchmark. */
export function node(args, options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, encoding: "utf8", ...options });
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed:\n${stderr}`);
  return stdout;
}

/** Each contender's median milliseconds. They take turns, so that a slow moment costs them all alike. */
export async function race(contenders, rounds) {
  const times = Object.keys(contenders).map((name) => [name, []]);
  for (let round = 0; round < rounds; round++) {
    for (const [name, own] of times) own.push(await timed(contenders[name]));
  }
  return Object.fromEntries(times.map(([name, own]) => [name, median(own)]));
}

/** The resident memory of a process and its children. */
export async function megabytes(pid) {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-o", "pid=,ppid=,rss="]);
  const rows = stdout
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/ +/).map(Number));
  return Math.round(
    rows.reduce((sum, [own, parent, rss]) => sum + (own === pid || parent === pid ? rss : 0), 0) / 1024,
  );
}

/** Prints a ratio beside its target, which is `{atLeast}` or `{atMost}`. */
export function report(what, ratio, { atLeast, atMost }, detail) {
  const met = atLeast === undefined ? ratio <= atMost : ratio >= atLeast;
  const target = atLeast === undefined ? `at most ${atMost}` : `at least ${atLeast}`;
  console.log(`${what}: ${ratio.toFixed(2)} (${target}: ${met ? "met" : "MISSED"})${detail ? `; ${detail}` : ""}`);
}
