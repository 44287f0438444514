import { getProxyForUrl } from "proxy-from-env";
import { messageOf, SettingsError } from "../../core/errors.js";
import type { Transport } from "./exchange.js";
import { fetchTransport } from "./fetch-transport.js";

const transports = new Map<string, Promise<Transport>>();

/** undici reports a tunnel that the proxy refused as an abort, with the status in its message only. */
function nameRefusal(error: unknown): never {
  const status = /^Proxy response \((\d+)\)/.exec(messageOf(error))?.[1];
  throw status ? Object.assign(new Error(), { code: `the proxy answered ${status}` }) : error;
}

async function through(proxy: string): Promise<Transport> {
  if (!/^https?:\/\//i.test(proxy) || !URL.canParse(proxy)) {
    // The value is not repeated, since it may hold a password.
    throw new SettingsError(
      "the proxy variable is not an http or https URL\nCheck HTTPS_PROXY, HTTP_PROXY and ALL_PROXY.",
    );
  }
  const { ProxyAgent, request } = await import("undici");
  // Only https is tunnelled, as curl does it. The caller keeps the time.
  const dispatcher = new ProxyAgent({ uri: proxy, proxyTunnel: false, headersTimeout: 0, bodyTimeout: 0 });
  return fetchTransport(async (url, { headers: sent, body: text, signal }) => {
    const { statusCode, headers, body } = await request(url, {
      method: "POST",
      headers: sent,
      body: text,
      signal,
      dispatcher,
    }).catch(nameRefusal);
    return { status: statusCode, headers: { get: (name) => headers[name]?.toString() ?? null }, body };
  });
}

/** The way through the proxy that the environment names for this URL, if it names one. */
export function proxyTransport(url: string): Promise<Transport> | undefined {
  // A proxy that is written as host:port speaks plain HTTP, but the library gives it the scheme of the target.
  const found = getProxyForUrl(url);
  const proxy = Object.values(process.env).includes(found) ? found : found.replace(/^https:/, "http:");
  if (proxy && !transports.has(proxy)) transports.set(proxy, through(proxy));
  return transports.get(proxy);
}
