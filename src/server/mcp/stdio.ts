import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { DecisionTools } from "../../tools/tools.js";
import { mcpServer } from "./server.js";

/** A longer line ends the connection, so this is far past any input that deserves a plain refusal. */
const LONGEST_LINE = 128 * 1024 * 1024;

/** Serves both protocol eras on stdin and stdout. When the connection closes it ends the jobs, and resolves. */
export function serveOverStdio(tools: DecisionTools, log: (message: string) => void): Promise<void> {
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: LONGEST_LINE });
  // The SDK's own words for a malformed message are pages of schema errors.
  const onerror = ({ name, message }: Error): void =>
    log(name === "ZodError" ? "a line on stdin is not a JSON-RPC message, and was skipped" : message);
  serveStdio(() => mcpServer(tools, { session: "stdio" }), { transport, onerror });
  const closeServer = transport.onclose;
  return new Promise((resolve) => {
    transport.onclose = () => {
      closeServer?.();
      tools.close();
      resolve();
    };
  });
}
