import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { DecisionTools } from "../../tools/tools.js";
import { mcpServer } from "./server.js";

/** A longer line ends the connection, so this is far past any input that deserves a plain refusal. */
const LONGEST_LINE = 128 * 1024 * 1024;

/** Serves both protocol eras on stdin and stdout. When the connection closes it ends the jobs, and resolves. */
export function serveOverStdio(tools: DecisionTools, onError: (error: Error) => void): Promise<void> {
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: LONGEST_LINE });
  serveStdio(() => mcpServer(tools, { session: "stdio" }), { transport, onerror: onError });
  const closeServer = transport.onclose;
  return new Promise((resolve) => {
    transport.onclose = () => {
      closeServer?.();
      tools.close();
      resolve();
    };
  });
}
