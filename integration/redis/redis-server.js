import { spawn } from "node:child_process";
import { once } from "node:events";
import { freePort } from "../free-port.js";

/** Starts the machine's own `redis-server` on a free loopback port, with its files in `folder`. */
export async function startRedis(folder, { password, flags = [] } = {}) {
  const port = await freePort();
  const args = ["--port", port, "--bind", "127.0.0.1", "--dir", folder, "--save", "", ...flags];
  if (password) args.push("--requirepass", password);
  let child;
  let closed;
  const redis = {
    port,
    url: `redis://${password ? `:${password}@` : ""}127.0.0.1:${port}`,
    async start() {
      child = spawn("redis-server", args.map(String));
      closed = once(child, "close");
      let log = "";
      await new Promise((resolve, reject) => {
        closed.then(() => reject(new Error(`redis-server ended:\n${log}`)), reject);
        child.stdout.on("data", (text) => {
          log += text;
          if (log.includes("Ready to accept connections")) resolve();
        });
      });
    },
    async kill() {
      child.kill("SIGKILL");
      await closed;
    },
  };
  await redis.start();
  return redis;
}
