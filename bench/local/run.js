// The embedded model beside the transformers.js zero-shot pipeline, on Linux. docs/embedded-model.md has the set-up.
//   node bench/local/run.js [throughput|many|start|scale|import ...]
import { median, node, race, report } from "../harness.js";

function contend(who, job, rows = 0) {
  const env = { ...process.env, ORT_DISABLE_TELEMETRY: "1", SAYSO_PRECISION: who };
  return JSON.parse(node(["bench/local/contender.js", who === "peer" ? who : "sayso", job, String(rows)], { env }));
}
const times = (ours, theirs, rows = 1) => `${(ours.ms / rows).toFixed(0)} ms against ${(theirs.ms / rows).toFixed(0)}`;
const sizes = (ours, theirs) => `${ours.megabytes.toFixed(0)} MB against ${theirs.megabytes.toFixed(0)}`;

const parts = {
  throughput() {
    const peer = contend("peer", "two", 200);
    for (const [precision, atLeast] of Object.entries({ fp32: 2, int8: 4 })) {
      const ours = contend(precision, "two", 200);
      report(
        `200 short texts, two options, ${precision}: throughput`,
        peer.ms / ours.ms,
        { atLeast },
        `a text in ${times(ours, peer, 200)}`,
      );
      report(`  peak memory, ${precision}`, ours.megabytes / peer.megabytes, { atMost: 1 }, sizes(ours, peer));
    }
  },
  many() {
    const [ours, peer] = [contend("int8", "many", 4), contend("peer", "many", 4)];
    report("a choice of 77, one at a time: speed", peer.ms / ours.ms, { atLeast: 30 }, times(ours, peer, 4));
    report("  peak memory", ours.megabytes / peer.megabytes, { atMost: 1 }, sizes(ours, peer));
  },
  start() {
    const rounds = Array.from({ length: 3 }, () => [contend("int8", "first").ms, contend("peer", "first").ms]);
    const [ours, peer] = [0, 1].map((side) => ({ ms: median(rounds.map((round) => round[side])) }));
    report("process start to first answer", ours.ms / peer.ms, { atMost: 0.5 }, times(ours, peer));
  },
  scale() {
    const [few, many] = [contend("int8", "two", 200), contend("int8", "two", 2000)];
    report("2,000 rows over 200: time", many.ms / few.ms, { atMost: 11 }, times(many, few));
    report("  peak memory", many.megabytes / few.megabytes, { atMost: 1.2 }, sizes(many, few));
  },
  async import() {
    const { empty, sayso } = await race(
      { empty: () => node(["-e", "0"]), sayso: () => node(["--input-type=module", "-e", 'import "sayso"']) },
      41,
    );
    report('import "sayso" over node -e 0', sayso / empty, { atMost: 1.5 }, times({ ms: sayso }, { ms: empty }));
  },
};

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(parts)) await parts[name]();
