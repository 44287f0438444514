import { readFileSync } from "node:fs";
import { McpServer, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { quote } from "../../core/suggest.js";
import { packageFile } from "../../settings/folders.js";
import { INSTRUCTIONS } from "../../tools/definitions.js";
import type { Caller, DecisionTools } from "../../tools/tools.js";

const VERSION: string = JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;

const PROMPT = {
  name: "decisions",
  title: "Decision jobs",
  description: "List this session's submissions and what became of them, or show one job's whole record.",
  arguments: [{ name: "job_id", description: "The job to show. Leave it out for the list.", required: false }],
};

/**
 * The tools and the prompt as one caller sees them. The jobs live in `tools`, since HTTP makes a server for each
 * request. The handlers are set by hand because the tools check their own arguments, in the same words on every host.
 */
export function mcpServer(tools: DecisionTools, caller: Caller): McpServer {
  const mcp = new McpServer({ name: "sayso", version: VERSION }, { instructions: INSTRUCTIONS });
  const { server } = mcp;
  server.registerCapabilities({ tools: {}, prompts: {} });

  server.setRequestHandler("tools/list", () => ({
    tools: tools.definitions.map(({ readOnly, ...tool }) => ({
      ...tool,
      annotations: { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: !readOnly },
    })),
  }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    if (!tools.definitions.some(({ name }) => name === params.name)) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `there is no tool ${quote(params.name)}`);
    }
    const { ok, text, data } = await tools.call(params.name, params.arguments, { ...caller, signal: mcpReq.signal });
    return {
      content: [{ type: "text", text }],
      ...(data && { structuredContent: data }),
      ...(!ok && { isError: true }),
    };
  });

  server.setRequestHandler("prompts/list", () => ({ prompts: [PROMPT] }));
  server.setRequestHandler("prompts/get", ({ params }) => {
    if (params.name !== PROMPT.name) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `there is no prompt ${quote(params.name)}`);
    }
    // An unknown job is a message too: OpenCode gets every prompt with a placeholder, only to list it.
    const { text } = tools.report(caller, params.arguments?.job_id);
    return { messages: [{ role: "user", content: { type: "text", text } }] };
  });
  return mcp;
}
