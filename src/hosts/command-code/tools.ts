import type { DecisionModel } from "../../core/model.js";
import { INSTRUCTIONS } from "../../tools/definitions.js";
import { decisionTools } from "../../tools/tools.js";
import { ownModel } from "./flags.js";
import type { ModApi } from "./mod-api.js";

const HELP = `/decisions           this session's submissions, and what became of them
/decisions JOB_ID    one job's whole record
The agent makes them with decisions_submit, and reads them with decisions_status.`;

async function modelFor(cmd: ModApi): Promise<DecisionModel> {
  const { namesModel, resolveModel } = await import("../../resolve/resolve-model.js");
  return resolveModel({ model: namesModel() ? undefined : await ownModel(cmd), requireKey: true });
}

/** Adds both decision tools, the line that names them, and `/decisions`. */
export function addTools(cmd: ModApi): void {
  const open = (): ReturnType<typeof decisionTools> => decisionTools({ model: () => modelFor(cmd) });
  let tools = open();
  let session = "";
  cmd.on("session_shutdown", () => {
    tools.close();
    tools = open();
  });
  cmd.hooks({
    appendSystemPrompt({ state }) {
      // A tool's call does not say whose it is, but this comes before each request that can lead to one.
      session = state.sessionId ?? "";
      return INSTRUCTIONS;
    },
  });

  for (const { name, description, inputSchema } of tools.definitions) {
    cmd.addTool({
      schema: { name, description, input_schema: inputSchema },
      // Neither touches the workspace, so both stay available in plan mode.
      readOnly: true,
      async run({ input, signal }) {
        const { ok, text } = await tools.call(name, input, { session, signal });
        return ok ? { ok, content: [{ type: "text", text }] } : { ok, error: text };
      },
    });
  }
  cmd.addCommand({
    name: "decisions",
    description: "List this session's decision jobs, or show one",
    argumentHint: "[job_id | help]",
    handler: ({ args = "" }) => ({
      message: /^\s*(?:help|--help|-h|\?)\s*$/.test(args) ? HELP : tools.report(session, args).text,
    }),
  });
}
