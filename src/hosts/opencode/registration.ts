import { existsSync } from "node:fs";
import { join } from "node:path";
import { folderFrom, type Registration } from "../install/installation.js";
import { loaderPatch, serverPatch } from "../install/patches.js";

export const registration: Registration = {
  title: "OpenCode",
  command: "opencode",
  compiled: true,
  patches(to) {
    const { project, node, built } = to;
    const folder = project ?? join(folderFrom("XDG_CONFIG_HOME", ".config"), "opencode");
    const plugins = project ? join(project, ".opencode", "plugins") : join(folder, "plugins");
    const file = join(folder, "opencode.json");
    return [
      loaderPatch(join(plugins, "sayso.js"), built("opencode.js"), ["nudge"]),
      serverPatch(existsSync(file) || !existsSync(`${file}c`) ? file : `${file}c`, "mcp", () => ({
        type: "local",
        command: [node, built("cli.js"), "mcp"],
      })),
    ];
  },
  notes: () => ["In OpenCode 1, plain opencode run leaves at the first stop. The TUI and opencode serve are nudged."],
};
