// The embedded model beside the transformers.js zero-shot pipeline, on Linux. docs/measurements.md has the set-up.
//   node bench/local/run.js FOLDER [two|eight|many|start|import ...]
import { median, node, race, report } from "../harness.js";

const [folder, ...named] = process.argv.slice(2);
const env = { ...process.env, ORT_DISABLE_TELEMETRY: "1" };
const contend = (job, rows) =>
  ["sayso", "peer"].map((who) => JSON.parse(node(["bench/local/contender.js", who, folder, job, rows], { env })));
const against = (ours, theirs, unit) => `${ours.toFixed(0)} ${unit} against ${theirs.toFixed(0)}`;

function compare(what, job, rows, atLeast) {
  const [ours, peer] = contend(job, rows);
  const detail = `a text in ${against(ours.ms, peer.ms, "ms")}; ${against(ours.right, peer.right, `of ${rows} right`)}`;
  report(`${what}: throughput`, peer.ms / ours.ms, { atLeast }, detail);
  report(
    "  peak memory",
    ours.megabytes / peer.megabytes,
    { atMost: 0.4 },
    against(ours.megabytes, peer.megabytes, "MB"),
  );
}

const parts = {
  two: () => compare("short texts, two options", "two", 200, 4.5),
  eight: () => compare("texts of 200 tokens, eight options", "eight", 16, 10),
  many: () => compare("a choice of 77, one at a time", "many", 12, 50),
  start() {
    const rounds = Array.from({ length: 3 }, () => contend("two", 1));
    const [ours, peer] = [0, 1].map((side) => median(rounds.map((round) => round[side].firstMs)));
    report("process start to first answer", ours / peer, { atMost: 0.5 }, against(ours, peer, "ms"));
  },
  async import() {
    const { empty, sayso } = await race(
      { empty: () => node(["-e", "0"]), sayso: () => node(["--input-type=module", "-e", 'import "sayso"']) },
      41,
    );
    report('import "sayso" over node -e 0', sayso / empty, { atMost: 1.8 }, against(sayso, empty, "ms"));
  },
};

for (const name of named.length > 0 ? named : Object.keys(parts)) await parts[name]();
