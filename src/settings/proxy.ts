import type { Dispatcher } from "undici";
import { SettingsError } from "../core/errors.js";

// As `URL` writes them, which makes 127.0.0.1 of 127.1 and 0x7f000001. An unspecified address reaches this machine too.
const LOOPBACK_ADDRESS = /^(?:127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:(?:7f\w\w:\w+|0:0)\])$/;
const LOOPBACK_NAME = /^(?:(?:.+\.)?localhost|localhost[46]?(?:\.localdomain[46]?)?|ip6-(?:localhost|loopback))\.?$/;

export const isLoopback = (url: string | URL): boolean =>
  [LOOPBACK_ADDRESS, LOOPBACK_NAME].some((form) => form.test(new URL(url).hostname));

const variable = (scheme: string): string =>
  process.env[`${scheme}_proxy`] || process.env[`${scheme.toUpperCase()}_PROXY`] || "";

export const namesProxy = (): boolean => ["http", "https", "all"].some(variable);

/** The proxy for a URL, as curl picks it; empty for none. undici sees to NO_PROXY. */
function proxyFor(url: string | URL): string {
  const named = isLoopback(url) ? "" : variable(new URL(url).protocol.slice(0, -1)) || variable("all");
  if (!named) return "";
  const proxy = named.includes("://") ? named.replace(/^socks5h:/i, "socks5:") : `http://${named}`;
  if (/^(?:https?|socks5?):/i.test(proxy) && URL.canParse(proxy)) return proxy;
  // The value is not repeated, since it may hold a password.
  throw new SettingsError(
    "the proxy variable is not an http, https or socks5 URL\nCheck HTTPS_PROXY, HTTP_PROXY and ALL_PROXY.",
  );
}

const agents = new Map<string, Dispatcher>();

/**
 * `fetch` through the proxy that the environment names, which loopback never takes, not even after a redirect.
 * It gives up after `silenceMs` without a byte; with 0, never.
 */
export async function fetchByProxy(url: string, init: RequestInit, silenceMs = 0): Promise<Response> {
  // Here, since `fetch` would bury the error of a wrong variable.
  proxyFor(url);
  // By its file: for the bare name Bun, which runs OpenCode, gives a stand-in that proxies loopback too.
  const { default: undici } = await import("undici/index.js");
  const dispatcher = new undici.Dispatcher();
  dispatcher.dispatch = (options, handler) => {
    const proxy = proxyFor(options.origin ?? url);
    // Only https is tunnelled, as curl does it.
    const agent =
      agents.get(proxy) ?? new undici.EnvHttpProxyAgent({ httpProxy: proxy, httpsProxy: proxy, proxyTunnel: false });
    agents.set(proxy, agent);
    return agent.dispatch({ ...options, headersTimeout: silenceMs, bodyTimeout: silenceMs }, handler);
  };
  // Node's types of `fetch` are those of an older undici.
  return (undici.fetch as (url: string, init: object) => Promise<unknown>)(url, {
    ...init,
    dispatcher,
  }) as Promise<Response>;
}
