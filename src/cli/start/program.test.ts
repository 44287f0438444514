import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cli, run, scratchFolder } from "../../../test/run.js";

/** The exit code of a command whose readers have gone before it prints. */
async function unread(args) {
  const child = spawn(process.execPath, [cli, ...args], { stdio: ["ignore", "pipe", "pipe"] });
  child.stdout.destroy();
  child.stderr.destroy();
  return (await once(child, "exit"))[0];
}

const inShell = (line, args) => run("sh", ["-c", line, "sh", process.execPath, cli, ...args], { cwd: scratchFolder() });

describe("a closed pipe", () => {
  it("is no failure", async () => {
    expect(await unread(["nudge", "status"])).toBe(0);
  });

  it("leaves a failed gate its exit code", async () => {
    const file = join(scratchFolder(), "rows.jsonl");
    writeFileSync(file, JSON.stringify({ text: "Production is down and customers cannot log in.", label: false }));
    const questions = join(scratchFolder(), "questions.json");
    writeFileSync(questions, JSON.stringify({ label: { type: "predicate", instructions: "Is it urgent?" } }));
    const gate = (least) => unread(["eval", file, "--questions", questions, "--min-accuracy", least]);
    expect([await gate("0"), await gate("1")]).toEqual([0, 1]);
  });
});

describe.skipIf(process.platform === "win32")("output that does not fit", () => {
  it("exits 1 when a write is cut short", async () => {
    expect(await inShell('ulimit -f 1; "$@" > out', ["--help"])).toMatchObject({
      code: 1,
      stderr: "sayso: stdout cannot be written (EFBIG)\n  Make room for it, and try again.\n",
    });
  });

  it.skipIf(!existsSync("/dev/full")).each([[["nudge", "status"]], [["log", "--json"]]])(
    "exits 1 on a full disk, and says so once: %j",
    async (args) => {
      const { code, stderr } = await inShell('"$@" > /dev/full', args);
      expect([code, stderr.match(/ENOSPC/g)]).toEqual([1, ["ENOSPC"]]);
    },
  );
});
