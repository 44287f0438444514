import { spawn } from "node:child_process";
import { once } from "node:events";
import { buildSync } from "esbuild";
import { expect, it, onTestFinished } from "vitest";

/** A process whose main thread is blocked for good. */
function blocked(options) {
  const contents = `import { startPulse } from "./pulse.js";
    startPulse(${JSON.stringify(options)});
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`;
  const stdin = { contents, resolveDir: import.meta.dirname };
  const [{ text }] = buildSync({ stdin, bundle: true, platform: "node", write: false }).outputFiles;
  const child = spawn(process.execPath, ["-e", text]);
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

it("pulses while the main thread is blocked, and falls silent when that goes on too long", async () => {
  const child = blocked({ ms: 5, most: 10 });
  let pulses = "";
  child.stdout.on("data", (dots) => {
    pulses += dots;
  });
  while (pulses.length < 10) await once(child.stdout, "data");
  await new Promise((resolve) => setTimeout(resolve, 200));
  expect(pulses).toHaveLength(10);
});

it.skipIf(process.platform === "win32")("ends a blocked process that nobody listens to any more", async () => {
  const child = blocked({ ms: 5, most: 1e9 });
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
});
