// Whether `sayso batch` streams an mbox: its peak memory on 100,000 messages against that on 10,000.
// Usage: node bench/batch/mbox.js [--dry-run]
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cli, report } from "../harness.js";

const folder = mkdtempSync(join(tmpdir(), "sayso-mbox-"));
const message = (n) => `From ada@example.com Mon Mar  2 09:15:00 2026
From: Ada <ada${n}@example.com>
To: help@example.com
Subject: Order ${n}
Content-Type: text/plain; charset=utf-8
Content-Transfer-Encoding: quoted-printable

${`Order ${n} for our caf=C3=A9 has not come, and the customers are waiting.\n`.repeat(20)}
`;
// No model is asked a choice of one option, so what is measured is the reading, the store and the writing.
const questions = { kind: { type: "choice", instructions: "What is it?", options: { mail: null } } };

function peakMiB(count) {
  const mbox = join(folder, `${count}.mbox`);
  for (let from = 0; from < count; from += 1000)
    appendFileSync(mbox, Array.from({ length: 1000 }, (_, n) => message(from + n)).join(""));
  const usage = new URL("usage.js", import.meta.url).href;
  const flags = ["--questions", "questions.json", "--out", `${count}.csv`, "--json", ...process.argv.slice(2)];
  const { status, output } = spawnSync(process.execPath, ["--import", usage, cli, "batch", mbox, ...flags], {
    cwd: folder,
    env: { ...process.env, SAYSO_HOME: folder },
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    encoding: "utf8",
  });
  if (status !== 0 || JSON.parse(output[1]).rows !== count) throw new Error(`the batch failed:\n${output[2]}`);
  const { maxRSS, userCPUTime } = JSON.parse(output[3]);
  const [size, peak] = [statSync(mbox).size / 2 ** 20, maxRSS / 1024];
  console.log(
    `${count} messages, ${size.toFixed(0)} MiB: peak ${peak.toFixed(0)} MiB, ${(userCPUTime / 1e6).toFixed(0)} CPU s`,
  );
  return peak;
}

try {
  writeFileSync(join(folder, "questions.json"), JSON.stringify(questions));
  const [few, many] = [10_000, 100_000].map(peakMiB);
  report("peak memory, 100,000 messages over 10,000", many / few, { atMost: 1.25 });
} finally {
  rmSync(folder, { recursive: true });
}
