import { createMcpHandler } from "@modelcontextprotocol/server";
import { untilAborted } from "../../core/abort.js";
import { isRecord } from "../../core/records.js";
import type { DecisionTools } from "../../tools/tools.js";
import type { Tokens } from "../tokens.js";
import { mcpServer } from "./server.js";

export interface McpEndpoint {
  /** `body` is the request's JSON, which has been read already. */
  answer(request: Request, body: unknown, hangUp: AbortSignal): Promise<Response>;
  /** Ends the open subscriptions. */
  close(): Promise<void>;
}

/** MCP over Streamable HTTP, in both protocol eras. A caller's token is its session. */
export function mcpEndpoint(tools: DecisionTools, tokens: Tokens): McpEndpoint {
  const handler = createMcpHandler(({ requestInfo }) =>
    mcpServer(tools, tokens.callerOf(requestInfo?.headers.get("authorization") ?? undefined)),
  );
  return {
    async answer({ url, method, headers, signal }, body, hangUp) {
      const response = await handler.fetch(new Request(url, { method, headers, signal }), { parsedBody: body });
      if (!response.body || (isRecord(body) && body.method === "subscriptions/listen")) return response;
      // An older client's stream opens before its tool has answered, and the call must keep its place until then.
      const text = await untilAborted(response.text(), hangUp);
      return new Response(text, { status: response.status, headers: response.headers });
    },
    close: handler.close,
  };
}
