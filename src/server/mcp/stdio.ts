import { Readable } from "node:stream";
import { ProtocolErrorCode } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { isRecord } from "../../core/records.js";
import { parseJson } from "../../text/parse-json.js";
import { SUBMISSION_LIMITS } from "../../tools/definitions.js";
import type { DecisionTools } from "../../tools/tools.js";
import { LONGEST_LINE, withoutLongLines } from "./long-lines.js";
import { mcpServer } from "./server.js";

const TOO_LONG = `the message is over the limit of ${LONGEST_LINE / 2 ** 20} MiB, and was not read\nGive at most ${SUBMISSION_LIMITS.bytes / 1024} KiB of input and questions: the part that matters, or one piece at a time.`;

/** A tool's call is refused in its result, which is what an agent gets to read. */
function refuseLongLine(envelope: string): void {
  const parsed = parseJson(envelope);
  const { id = null, method } = isRecord(parsed) ? parsed : {};
  const reply =
    method === "tools/call" && id !== null
      ? { result: { resultType: "complete", isError: true, content: [{ type: "text", text: TOO_LONG }] } }
      : { error: { code: ProtocolErrorCode.InvalidRequest, message: TOO_LONG } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...reply })}\n`);
}

/** Serves both protocol eras on stdin and stdout. When the connection closes it ends the jobs, and resolves. */
export function serveOverStdio(tools: DecisionTools, log: (message: string) => void): Promise<void> {
  // The SDK's own limit would end the connection.
  const transport = new StdioServerTransport(Readable.from(withoutLongLines(process.stdin, refuseLongLine)));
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
