import { homedir } from "node:os";
import { join } from "node:path";
import type { Installation, Registration } from "../install/installation.js";
import { loaderPatch } from "../install/patches.js";

const folderOf = ({ project }: Installation): string => join(project ?? homedir(), ".commandcode");

export const registration: Registration = {
  title: "Command Code",
  command: "cmd",
  ownModel: "commandcode/typesafe/jev",
  patches: (to) => [loaderPatch(join(folderOf(to), "mods", "sayso.mjs"), to.built("sayso.js"), ["nudge", "tools"])],
  packages: (to) => ({ file: join(folderOf(to), "settings.json"), list: ["mods", "sources"] }),
  notes: ({ project }) => [
    project && "Trust this folder when Command Code asks. Until then, -p skips the mod silently.",
  ],
};
