// ONNX Runtime blocks its thread and cannot be interrupted, so it runs in a child process.
import { type ChildProcess, fork } from "node:child_process";
import { untilAborted } from "../../core/abort.js";
import { DecisionModelError, SettingsError } from "../../core/errors.js";
import { modelsFolder, packageFile } from "../../settings/folders.js";
import type { FromProcess, Jobs } from "./protocol.js";

interface Connection {
  child: ChildProcess;
  calls: Map<number, { resolve(reply: unknown): void; reject(error: Error): void }>;
  /** The process is let go as soon as no call waits for it. */
  retiring: boolean;
}

let current: Connection | undefined;
let lastId = 0;

function connect(): Connection {
  const child = fork(packageFile("dist/model-process.js"), {
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "inherit", "ipc"],
    env: { ...process.env, ORT_DISABLE_TELEMETRY: "1" },
  });
  const connection: Connection = { child, calls: new Map(), retiring: false };
  child.on("message", (message: FromProcess) => {
    const call = connection.calls.get(message.id);
    if ("reply" in message) return call?.resolve(message.reply);
    const { kind, message: text, truncatable } = message.failure;
    // The user's remedy may be a variable, which only a new process would see.
    if (kind === "unavailable" || kind === "settings") connection.retiring = true;
    call?.reject(kind === "settings" ? new SettingsError(text) : new DecisionModelError(text, { kind, truncatable }));
  });
  const ended = (how: string): void => {
    if (current === connection) current = undefined;
    const message = `the embedded model's process ended (${how})\nAsk again, which starts another. It needs about 1 GB of memory.`;
    for (const call of connection.calls.values()) call.reject(new DecisionModelError(message, { kind: "server" }));
  };
  child
    .on("exit", (code, signal) => ended(signal ?? `exit status ${code}`))
    .on("error", ({ message }) => ended(message));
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
  child.kill();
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
  const reply = new Promise((resolve, reject) => connection.calls.set(id, { resolve, reject }));
  settle(connection);
  // A failed send means that the process is gone, and its exit fails the call.
  const send = (message: object): void => void connection.child.send?.(message, () => {});
  try {
    send({ id, store: modelsFolder(), job: { kind, request } });
    // The process answers each kind of job with that kind's reply.
    return (await untilAborted(reply, signal)) as Jobs[Kind]["reply"];
  } finally {
    if (signal?.aborted) send({ cancel: id });
    connection.calls.delete(id);
    settle(connection);
  }
}

/** Ends the model process once its calls are answered. A later call starts another. */
export function disconnect(): void {
  if (!current) return;
  current.retiring = true;
  settle(current);
}
