// Load on bare sockets. A general HTTP client costs more than the echo server does, and would be what is measured.
import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export function post(path, body) {
  const json = JSON.stringify(body);
  const head = `POST ${path} HTTP/1.1\r\nhost: 127.0.0.1\r\ncontent-type: application/json`;
  return Buffer.from(`${head}\r\ncontent-length: ${Buffer.byteLength(json)}\r\n\r\n${json}`);
}

/** A kept-alive connection. `send` resolves with the status of the response, once that is whole. */
async function open(port) {
  const socket = connect({ port, host: "127.0.0.1", noDelay: true }).setEncoding("latin1");
  await once(socket, "connect");
  // A server that is stopped under load resets its connections. Their requests stay unanswered.
  socket.on("error", () => {});
  let received = "";
  let answered;
  socket.on("data", (text) => {
    received += text;
    const headEnd = received.indexOf("\r\n\r\n");
    if (headEnd < 0 || received.length < headEnd + 4 + Number(/content-length: (\d+)/i.exec(received)[1])) return;
    answered(Number(received.slice(9, 12)));
    received = "";
  });
  return {
    send: (request) =>
      new Promise((resolve) => {
        answered = resolve;
        socket.write(request);
      }),
    close: () => socket.destroy(),
  };
}

/** Requests a second, when each connection sends its next as soon as it has a 200. `next` ends it with undefined. */
export async function closedLoop(port, connections, next) {
  const pool = await Promise.all(Array.from({ length: connections }, () => open(port)));
  const start = performance.now();
  let count = 0;
  await Promise.all(
    pool.map(async ({ send, close }) => {
      for (let request = next(); request; request = next()) {
        const status = await send(request);
        if (status !== 200) throw new Error(`the server answered ${status}`);
        count++;
      }
      close();
    }),
  );
  return count / ((performance.now() - start) / 1000);
}

/** Sends at a fixed rate, whether or not answers come, on as many connections as that takes. Gives times by status. */
export async function openLoop(port, { rate, seconds, mostConnections = 2000 }, next) {
  const idle = [];
  const pending = new Set();
  const times = {};
  async function sendOne() {
    const connection = idle.pop() ?? (await open(port));
    const start = performance.now();
    const status = await connection.send(next());
    times[status] ??= [];
    times[status].push(performance.now() - start);
    idle.push(connection);
  }
  const start = performance.now();
  for (let sent = 0; performance.now() - start < seconds * 1000; await sleep(2)) {
    for (; sent < (rate * (performance.now() - start)) / 1000 && pending.size < mostConnections; sent++) {
      const request = sendOne().then(() => pending.delete(request));
      pending.add(request);
    }
  }
  await Promise.all(pending);
  for (const { close } of idle) close();
  return times;
}
