import type { IncomingHttpHeaders } from "node:http";
import { isIPv4 } from "node:net";
import { quote } from "../core/suggest.js";
import { HttpError } from "./http-error.js";

/** Whether a host name or address can only mean this machine. */
export function isLoopback(host: string): boolean {
  return host === "localhost" || host === "::1" || host === "[::1]" || (isIPv4(host) && host.startsWith("127."));
}

/**
 * Keeps web pages out. One that rebinds its own name to this machine shows in Host, and one that calls across sites
 * shows in Origin. Off loopback the server's names are not known and a token guards it, so there any Host passes,
 * unless `allowedHosts` names some.
 */
export function siteCheck(loopback: boolean, allowedHosts: readonly string[]): (headers: IncomingHttpHeaders) => void {
  const allowed = new Set(allowedHosts.map((host) => host.toLowerCase()));
  const anyHost = !loopback && allowed.size === 0;

  function isOwnOrigin(origin: string, host: string): boolean {
    const from = URL.parse(origin);
    const own = from && URL.parse(`${from.protocol}//${host}`);
    if (!from || !own) return false;
    const sameName = from.hostname === own.hostname || (isLoopback(from.hostname) && isLoopback(own.hostname));
    return (sameName && from.port === own.port) || allowed.has(from.hostname);
  }

  return ({ host = "", origin }) => {
    const name = host.replace(/:\d*$/, "").toLowerCase();
    if (!anyHost && !isLoopback(name) && !allowed.has(name)) {
      throw new HttpError(
        403,
        `this server does not answer to the name ${quote(name)}\nCall it as localhost, or start it with --allow-host.`,
      );
    }
    if (origin !== undefined && !isOwnOrigin(origin, host)) {
      throw new HttpError(
        403,
        `a page at ${quote(origin)} may not call this server\nCall it from a program, or from its own page.`,
      );
    }
  };
}
