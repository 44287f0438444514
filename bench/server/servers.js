import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** Starts a server in a process of its own. It prints `{url}` when it listens. */
export async function start(args, env) {
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const stop = () => child.kill("SIGKILL");
  process.once("exit", stop);
  const [line] = await once(createInterface(child.stdout), "line");
  const { url } = JSON.parse(line);
  return { url, port: Number(new URL(url).port), pid: child.pid, stop };
}
