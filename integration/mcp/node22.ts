import { join } from "node:path";
import { root, run, scratchFolder } from "../../test/run.js";

export const installed = (path) => join(root, "integration/mcp/node_modules", path);

/** The inspector and the conformance suite need Node 22, and only there does TypeSafe's SDK compress. */
export function node22(args, cwd = scratchFolder()) {
  const variables = [`PATH=${process.env.PATH}`, `HOME=${scratchFolder()}`, "MCP_INSPECTOR_SECRET_STORE=memory"];
  return run("env", ["-i", ...variables, installed("node/bin/node"), ...args], { cwd });
}
