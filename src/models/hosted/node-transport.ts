import type { ClientRequest } from "node:http";
import type { Transport } from "./exchange.js";

/** Node's own client, whose global agent keeps connections alive. It starts and runs much faster than `fetch`. */
export const nodeTransport: Transport = ({ url, headers, body }, progress) => {
  const secure = url.startsWith("https:");
  // An `import` of node:http reads all its lazy members, which on newer Nodes loads the whole of `fetch`.
  const client = secure ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");
  let request: ClientRequest | undefined;
  const done = new Promise<void>((resolve, reject) => {
    progress.mayHaveSent = false;
    const connected = (): void => {
      progress.mayHaveSent = true;
    };
    request = client.request(url, { method: "POST", headers }, (response) => {
      progress.status = response.statusCode;
      progress.header = (name) => response.headers[name]?.toString();
      response.on("error", reject).on("end", resolve);
      response.on("data", (chunk: Buffer) => {
        if (progress.take(chunk)) return;
        resolve();
        response.destroy();
      });
    });
    request.on("socket", (socket) => {
      if (socket.connecting) socket.once(secure ? "secureConnect" : "connect", connected);
      else connected();
    });
    request.on("error", reject).end(body);
  });
  return { done, cancel: () => request?.destroy() };
};
