import { InvalidRequestError } from "../../core/errors.js";
import { quote, suggest } from "../../core/suggest.js";
import { HOSTS } from "../hosts.js";
import type { Registration } from "./installation.js";

export const REGISTRATIONS = await Promise.all(
  HOSTS.map(async ({ name, load }) => ({ name, ...(await load()).registration })),
);

export const HOST_NAMES = REGISTRATIONS.map(({ name }) => name);

/** The host that a user means, however they spell it: `claude`, `Claude Code`, `commandcode`. */
export function registrationOf(typed: string): Registration & { name: string } {
  const plain = (name: string): string => name.toLowerCase().replace(/[ _-]|cli$/g, "");
  const found = REGISTRATIONS.find(({ name, command }) => [name, command].map(plain).includes(plain(typed)));
  if (found) return found;
  throw new InvalidRequestError(`there is no host ${quote(typed)}\n${suggest(typed, HOST_NAMES)}`);
}
