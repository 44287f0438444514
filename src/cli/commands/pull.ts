import { type Command, Option } from "commander";
import { pull } from "../../api/pull.js";
import { EMBEDDERS, type EmbedderName } from "../../models/local/pull/pins.js";
import { print, printJson } from "../render/output.js";

interface Flags {
  model?: string[];
  embedder?: EmbedderName;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("[models...]", "local, local/OWNER/NAME or learned files; by default local and those of the settings")
    .option("--model <spec>", "the same as an argument", (spec, earlier: string[] = []) => [...earlier, spec])
    .addOption(new Option("--embedder <name>", "also fetch this embedder").choices(Object.keys(EMBEDDERS)))
    .option("--json", "print what is there as JSON")
    .action(async (models: string[], { model = [], embedder, json }: Flags) => {
      const pulled = await pull([...models, ...model], embedder);
      if (json) printJson(pulled);
      else print(`The embedded model is ready in ${pulled.folder}`);
    });
}
