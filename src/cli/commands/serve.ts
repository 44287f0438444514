import { type Command, InvalidArgumentError } from "commander";
import { DEFAULTS, serve } from "../../server/serve.js";
import { exitSoon } from "../exit-soon.js";
import { withMinConfidence } from "../flags/cost.js";
import { type ModelFlags, repeated, wholeNumber, withModelFlags } from "../flags/values.js";
import { print, printJson, warn } from "../render/output.js";
import { stopSignal } from "../stop-signal.js";

interface Flags extends ModelFlags {
  minConfidence?: number;
  host: string;
  port: number;
  token?: string[];
  offer?: Map<string, string>;
  allowHost?: string[];
  maxQueue: number;
  json?: boolean;
}

function offer(flag: string, earlier = new Map<string, string>()): Map<string, string> {
  const [, name, spec] = /^([^=]+)=(.+)$/.exec(flag) ?? [];
  if (!name || !spec) throw new InvalidArgumentError("Give NAME=SPEC, such as triage=triage.sayso.json.");
  if (earlier.has(name)) throw new InvalidArgumentError("Give each offer a name of its own.");
  return earlier.set(name, spec);
}

function hostName(flag: string, earlier: readonly string[] = []): string[] {
  const name = URL.parse(flag.includes("://") ? flag : `http://${flag}`)?.hostname;
  if (!name) throw new InvalidArgumentError("Give a host name, such as decisions.example.com.");
  return [...earlier, name];
}

async function run({ token, offer, allowHost, json, ...flags }: Flags): Promise<void> {
  const tokens = token ?? process.env.SAYSO_TOKEN?.split(",").flatMap((each) => each.trim() || []);
  const { close, ...server } = await serve({ ...flags, tokens, offers: offer, allowedHosts: allowHost, log: warn });
  const stopped = stopSignal();
  if (json) printJson(server);
  else print(`Listening on ${server.url}\nThe page: ${server.page}`);
  await stopped;
  warn("finishing the requests in flight");
  await close();
  exitSoon();
}

export function define(command: Command): void {
  command
    .option("--port <number>", "0 takes a free one", wholeNumber(0, 65_535), DEFAULTS.port)
    .option("--host <address>", "any but loopback needs a token", DEFAULTS.host)
    .option(
      "--token <token>",
      "what callers must send as their key; repeat for several (default: SAYSO_TOKEN)",
      repeated,
    )
    .option("--offer <name=spec>", "a further model, for callers that ask for it by name; may be repeated", offer)
    .option("--allow-host <name>", "a name that the server answers to, as behind a proxy; may be repeated", hostName)
    .option("--max-queue <requests>", "how many may be in flight before a 429", wholeNumber(1), DEFAULTS.maxQueue)
    .option("--json", "print the address and the page's link as JSON");
  withMinConfidence(withModelFlags(command)).action(run);
}
