import { readError } from "../src/wire/read-error.js";

const KEY = "sayso-token";

/** Takes the token out of the link that the server printed, so that it stays in no history or screenshot. */
export function takeTokenFromLink(): void {
  const link = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  const [token, tab] = [link.get("token"), link.get("tab")];
  if (token === null) return;
  sessionStorage.setItem(KEY, token);
  history.replaceState(null, "", location.pathname + (tab ? `#${tab}` : ""));
}

export const token = (): string | null => sessionStorage.getItem(KEY);

/** The server wants a token that this tab does not have. */
export class LockedError extends Error {}

/** Calls the server that gave this page. Anything but success is thrown, with the server's own message. */
export async function send(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const bearer = token();
  const headers = { "content-type": "application/json", ...(bearer && { authorization: `Bearer ${bearer}` }) };
  // These outlive a page that is being closed.
  const keepalive = method === "PUT" || method === "DELETE";
  const response = await fetch(path, { method, headers, signal, keepalive, body: JSON.stringify(body) }).catch(() => {
    throw new Error("the server does not answer\nCheck that it is still running, and open the link that it printed.");
  });
  if (response.ok) return response;
  const { message } = readError(await response.json().catch(() => undefined));
  const Kind = response.status === 401 || response.status === 403 ? LockedError : Error;
  throw new Kind(message || `the server answered ${response.status}`);
}

export async function call<Reply>(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Reply> {
  return (await send(method, path, body, signal)).json();
}

/** A path with those of the parameters that have a value. */
export function withQuery(path: string, parameters: Record<string, string | number | undefined>): string {
  const given = Object.entries(parameters).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
  return `${path}?${new URLSearchParams(given)}`;
}
