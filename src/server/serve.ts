import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { codeOf, InvalidRequestError, messageOf, SaysoError } from "../core/errors.js";
import { decisionTools } from "../tools/tools.js";
import { mcpEndpoint } from "./mcp/http.js";
import { serverMetrics } from "./metrics.js";
import type { PageOptions } from "./page/api.js";
import { RequestQueue } from "./queue.js";
import { serverApp } from "./routes.js";
import { type ModelOptions, type ServedModels, servedModels } from "./served-models.js";
import { isLoopback, siteCheck } from "./sites.js";
import { Tokens } from "./tokens.js";

export const DEFAULTS = { host: "127.0.0.1", port: 7750, maxQueue: 256 } as const;

/** How long a request may take to arrive, and how long one that is arriving may delay a shutdown. */
const UPLOAD_MS = { running: 30_000, stopping: 5000 };

export interface ServeOptions extends ModelOptions, Pick<PageOptions, "file"> {
  host?: string;
  /** 0 takes a free one. */
  port?: number;
  /** With any, every caller needs one. The first also opens the page. */
  tokens?: readonly string[];
  /** Names that callers may use for the server, beside loopback's. */
  allowedHosts?: readonly string[];
  maxQueue?: number;
  /** Gets what the operator should know. */
  log(message: string): void;
}

export interface RunningServer {
  url: string;
  /** The page's link. The token is in its fragment, which no browser sends and no proxy logs. */
  page: string;
  token: string;
  /** Stops listening, finishes the requests in flight, then resolves. */
  close(): Promise<void>;
}

async function listen(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen({ host, port, backlog: 4096 }), "listening");
  } catch (error) {
    const problem = codeOf(error) === "EADDRINUSE" ? "the port is in use" : messageOf(error);
    throw new SaysoError(`cannot listen on ${host}, port ${port}: ${problem}\nGive another --port or --host.`);
  }
  // A server on a port has an address, not a pipe's name.
  const bound = server.address() as AddressInfo;
  const name = ["0.0.0.0", "::"].includes(bound.address) ? "127.0.0.1" : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${bound.port}`;
}

/** A model that was named for this run must exist. One from the settings need not: the page can mend those. */
async function checkModels(
  models: ServedModels,
  { model, fallback, minConfidence, offers, log }: ServeOptions,
): Promise<void> {
  await Promise.all([...(offers?.keys() ?? [])].map(models.pick));
  if ((model ?? fallback ?? minConfidence) !== undefined) await models.pick();
  await models.forTools().catch((error) => log(messageOf(error)));
}

/** Serves both wires, MCP and the page. */
export async function serve(options: ServeOptions): Promise<RunningServer> {
  const { port = DEFAULTS.port, maxQueue = DEFAULTS.maxQueue, allowedHosts = [], truncate, verbatim, log } = options;
  const host = (options.host ?? DEFAULTS.host).toLowerCase().replace(/^\[(.*)\]$/, "$1");
  const tokens = new Tokens(options.tokens ?? []);
  if (!isLoopback(host) && !tokens.areSet) {
    throw new InvalidRequestError(
      `--host ${host} would let other machines in, so it needs a token\nSet SAYSO_TOKEN, or give --token.`,
    );
  }
  const models = servedModels(options);
  await checkModels(models, options);

  const queue = new RequestQueue(maxQueue);
  const tools = decisionTools({ model: models.forTools, truncate, verbatim });
  const mcp = mcpEndpoint(tools, tokens);
  const metrics = serverMetrics({ queued: () => queue.length, jobs: tools.unfinished });
  const checkSite = siteCheck(isLoopback(host), allowedHosts);
  const app = serverApp({ models, tokens, queue, metrics, mcp, checkSite, log, file: options.file });
  const server = createServer(
    // Idle connections outlast those of the usual proxies and clients, which would otherwise reuse one as it closes.
    { requestTimeout: UPLOAD_MS.running, connectionsCheckingInterval: 5000, keepAliveTimeout: 75_000 },
    getRequestListener(app),
  );
  const url = await listen(server, host, port);
  if (!isLoopback(host)) log(`other machines can reach this server on ${host}, over plain HTTP`);
  // A connection that could not be accepted, for want of file descriptors say, must not end the others.
  server.on("error", (error) => log(error.message));

  return {
    url,
    page: `${url}/#token=${tokens.made}${options.file ? "&tab=file" : ""}`,
    token: tokens.made,
    async close() {
      const closed = once(server.close(), "close");
      const sweep = setInterval(() => server.closeIdleConnections(), 25);
      await queue.close(UPLOAD_MS.stopping);
      // Nobody can read a background job any more.
      tools.close();
      await mcp.close();
      // What is still open then is a caller that does not read its reply, or never finished its headers.
      const cut = setTimeout(() => server.closeAllConnections(), 2000);
      await closed;
      clearInterval(sweep);
      clearTimeout(cut);
    },
  };
}
