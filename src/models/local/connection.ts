// ONNX Runtime blocks its thread and cannot be interrupted, so it runs in a child process.
import { type ChildProcess, fork } from "node:child_process";
import type { Socket } from "node:net";
import { untilAborted } from "../../core/abort.js";
import { DecisionModelError, SettingsError } from "../../core/errors.js";
import { modelsFolder, packageFile } from "../../settings/folders.js";
import { enterCall } from "./callers.js";
import { type FromProcess, type Jobs, STOP_SIGNALS } from "./protocol.js";
import { type Watchdog, watchdog } from "./watchdog.js";

interface Connection {
  child: ChildProcess;
  calls: Map<number, { resolve(reply: unknown): void; reject(error: Error): void }>;
  /** The process is let go as soon as no call waits for it. */
  retiring: boolean;
  watchdog: Watchdog;
}

/** The process met a stop signal while it was starting, before it could ignore one. */
class StoppedEarly extends Error {}

let current: Connection | undefined;
let lastId = 0;

function connect(): Connection {
  const child = fork(packageFile("dist/model-process.js"), {
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "pipe", "inherit", "ipc"],
    env: { ...process.env, ORT_DISABLE_TELEMETRY: "1" },
  });
  // A child's pipe is a socket.
  (child.stdout as Socket | null)?.unref?.();
  const connection: Connection = { child, calls: new Map(), retiring: false, watchdog: watchdog(child.stdout, onHung) };
  child.on("message", (message: FromProcess) => {
    const call = connection.calls.get(message.id);
    if ("reply" in message) return call?.resolve(message.reply);
    const { kind, message: text, truncatable } = message.failure;
    // The user's remedy may be a variable, which only a new process would see.
    if (kind === "unavailable" || kind === "settings") connection.retiring = true;
    call?.reject(kind === "settings" ? new SettingsError(text) : new DecisionModelError(text, { kind, truncatable }));
  });
  // One that was suspended would not notice that its parent has gone.
  const wake = (): boolean => process.platform !== "win32" && child.kill("SIGCONT");
  process.once("exit", wake);

  function giveUp(errorOf: () => Error): void {
    if (current === connection) current = undefined;
    connection.watchdog.stop();
    process.off("exit", wake);
    for (const call of connection.calls.values()) call.reject(errorOf());
  }
  function fail(problem: string): void {
    const message = `the embedded model's process ${problem}\nAsk again, which starts another. It needs about 1 GB of memory.`;
    giveUp(() => new DecisionModelError(message, { kind: "server" }));
  }
  function onHung(seconds: number): void {
    fail(`hung: it gave no sign of life for ${seconds} seconds, and was ended`);
    child.kill("SIGKILL");
  }
  child.on("error", ({ message }) => fail(`ended (${message})`));
  child.on("exit", (code, signal) => {
    if (signal && STOP_SIGNALS.includes(signal)) giveUp(() => new StoppedEarly());
    else fail(`ended (${signal ?? `exit status ${code}`})`);
  });
  return connection;
}

/** The child keeps this process alive only while a call waits for it. */
function settle(connection: Connection): void {
  const { child, calls, retiring } = connection;
  const hold = calls.size > 0 ? "ref" : "unref";
  child[hold]();
  // Bun's channel has neither method: there it is held with the child.
  child.channel?.[hold]?.();
  if (calls.size > 0 || !retiring) return;
  if (current === connection) current = undefined;
  if (child.connected) child.disconnect();
}

/** Has the model process do a job, starting the process if there is none. */
export async function call<Kind extends keyof Jobs>(
  kind: Kind,
  request: Jobs[Kind]["request"],
  signal?: AbortSignal,
): Promise<Jobs[Kind]["reply"]> {
  signal?.throwIfAborted();
  current ??= connect();
  const connection = current;
  const id = ++lastId;
  const { caller, leave } = enterCall(signal);
  const reply = new Promise((resolve, reject) => connection.calls.set(id, { resolve, reject }));
  settle(connection);
  // A failed send means that the process is gone, and its exit fails the call.
  const send = (message: object): void => void connection.child.send?.(message, () => {});
  try {
    send({ id, caller, store: modelsFolder(), job: { kind, request } });
    // The process answers each kind of job with that kind's reply.
    return (await untilAborted(reply, signal)) as Jobs[Kind]["reply"];
  } catch (error) {
    if (error instanceof StoppedEarly) return call(kind, request, signal);
    throw error;
  } finally {
    leave();
    if (signal?.aborted) send({ cancel: id });
    connection.calls.delete(id);
    settle(connection);
  }
}

/** Whether the model process has fallen silent. If it stays so, it is ended, and the next call starts another. */
export const isStalled = (): boolean => current?.watchdog.isStalled() ?? false;

/** Ends the model process once its calls are answered. A later call starts another. */
export function disconnect(): void {
  if (!current) return;
  current.retiring = true;
  settle(current);
}
