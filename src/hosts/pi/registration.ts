import { join } from "node:path";
import { folderFrom, type Installation, type Registration } from "../install/installation.js";
import { mcpServer } from "../install/launcher.js";
import { loaderPatch, serverPatch } from "../install/patches.js";

const folderOf = ({ project }: Installation): string =>
  project ? join(project, ".pi") : folderFrom("PI_CODING_AGENT_DIR", ".pi", "agent");

export const registration: Registration = {
  title: "Pi",
  command: "pi",
  patches: (to) => [
    loaderPatch(join(folderOf(to), "extensions", "sayso.js"), to.built("pi.js"), ["nudge"]),
    serverPatch(join(folderOf(to), "mcp.json"), "mcpServers", () => ({ ...mcpServer(to), exposure: "direct" })),
  ],
  packages: (to) => ({ file: join(folderOf(to), "settings.json"), list: ["packages"] }),
  notes: ({ project }) => [project && "Trust this folder when Pi asks; with -p, add --approve."],
};
