import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** Starts a server in a process of its own. It prints `{url}` when it listens. */
export async function start(args, env) {
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const stop = () => child.kill("SIGKILL");
  process.once("exit", stop);
  for await (const line of createInterface(child.stdout)) {
    const { url } = JSON.parse(line);
    return { url, port: Number(new URL(url).port), pid: child.pid, stop };
  }
  throw new Error(`node ${args.join(" ")} ended before it listened`);
}
