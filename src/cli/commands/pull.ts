import { type Command, InvalidArgumentError, Option } from "commander";
import { EMBEDDERS, type EmbedderName } from "../../models/local/pull/pins.js";
import { refresh } from "../../models/local/pull/refresh.js";
import { print, printJson } from "../render/output.js";

function localSpec(spec: string): string {
  if (/^local(\/|$)/.test(spec)) return spec;
  throw new InvalidArgumentError("Only the embedded model is fetched: give local or local/OWNER/NAME.");
}

export function define(command: Command): void {
  command
    .option("--model <spec>", "local/OWNER/NAME fetches another reader", localSpec, "local")
    .addOption(new Option("--embedder <name>", "also fetch this embedder").choices(Object.keys(EMBEDDERS)))
    .option("--json", "print what is there as JSON")
    .action(async ({ model, embedder, json }: { model: string; embedder?: EmbedderName; json?: boolean }) => {
      const pulled = await refresh({ reader: model.slice("local/".length) || undefined, embedder });
      if (json) printJson(pulled);
      else print(`The embedded model is ready in ${pulled.folder}`);
    });
}
