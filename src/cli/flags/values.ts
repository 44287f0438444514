import { type Command, InvalidArgumentError } from "commander";

export interface ModelFlags {
  model?: string;
  fallback?: string;
  truncate?: boolean;
  verbatim?: boolean;
}

/** Adds the flags that say how an embedded or learned model reads a text. */
export const withReadingFlags = (command: Command): Command =>
  command
    .option("--truncate", "read the start of a text that is too long for an embedded or learned model")
    .option("--verbatim", "have an embedded or learned model read HTML and quoted mail as they are written");

/** Adds the flags of every command that asks a model. */
export function withModelFlags(command: Command): Command {
  return withReadingFlags(command)
    .option("--model <spec>", "local, PROVIDER/MODEL or a .sayso.json file (default: the settings, else local)")
    .option(
      "--fallback <spec>",
      "the model to ask when the first fails, or for any answer that a learned file does not certify",
    );
}

/** Reads a flag's value as a whole number within a range. */
export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

/** Reads a flag's value as a share of the whole. */
export function share(value: string): number {
  if (value.trim() !== "" && Number(value) >= 0 && Number(value) <= 1) return Number(value);
  throw new InvalidArgumentError("Give a number from 0 to 1, such as 0.05.");
}

/** Reads a flag's value as a share that is neither none nor all, as an error bound must be. */
export function betweenZeroAndOne(value: string): number {
  if (Number(value) > 0 && Number(value) < 1) return Number(value);
  throw new InvalidArgumentError("Give a number between 0 and 1, such as 0.05.");
}

/** Collects a flag that may be given several times. */
export const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];
