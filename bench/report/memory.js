// node bench/report/memory.js [csv] [jsonl]
// The peak memory of a report on 100,000 and on 1,000,000 answered rows, with a learned file, --by and HTML.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync, statSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { cli, node, report, root } from "../harness.js";
import { scratch } from "../learn/sets.js";

const [model, tickets] = [join(scratch, "triage.sayso.json"), join(root, "examples/learn/tickets.csv")];
node([cli, "learn", tickets, "--questions", "examples/learn/questions.json", "--no-reader", "--out", model]);
const table = join(scratch, "tickets.csv");
const [header, ...rows] = readFileSync(tickets, "utf8").trim().split("\n");
writeFileSync(table, [`customer,${header}`, ...rows.slice(0, 50).map((row) => `CUSTOMER,${row}`)].join("\n"));

function megabytesFor(count, format, answered) {
  const lines = answered.trim().split("\n");
  const file = join(scratch, `answered.${format}`);
  const handle = openSync(file, "w");
  if (format === "csv") writeSync(handle, `${lines.shift()}\n`);
  for (let id = 0; id < count; id += lines.length) {
    const some = lines.map((line, at) =>
      line.replace("CUSTOMER", `customer ${id + at}`).replace(" the ", ` ${id} the `),
    );
    writeSync(handle, `${some.join("\n")}\n`);
  }
  closeSync(handle);
  const out = join(scratch, `${count}.${format}.html`);
  const args = ["--import", join(root, "bench/batch/usage.js"), cli, "report", file, "--model", model];
  const stdio = ["ignore", "ignore", "pipe", "pipe"];
  const { status, output } = spawnSync(process.execPath, [...args, "--by", "customer", "--out", out], { stdio });
  if (status !== 0) throw new Error(String(output[2]));
  const { maxRSS, userCPUTime } = JSON.parse(output[3]);
  console.log(`${count} rows: ${(userCPUTime / 1e6).toFixed(1)} s of CPU, a page of ${statSync(out).size} bytes`);
  return Math.round(maxRSS / 1024);
}

for (const format of process.argv.length > 2 ? process.argv.slice(2) : ["csv", "jsonl"]) {
  const answered = node([cli, "batch", table, "--model", model, "--out-format", format]);
  const [few, many] = [100_000, 1_000_000].map((count) => megabytesFor(count, format, answered));
  report(`${format}, memory of 1,000,000 rows to 100,000`, many / few, { atMost: 1.2 }, `${many} and ${few} MB`);
}
