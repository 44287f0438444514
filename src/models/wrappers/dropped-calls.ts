/** Cloudflare Workers drop a call when the request that began it ends. It never settles, so nothing may count on that. */
export const DROPS_CALLS = Reflect.get(globalThis, "navigator")?.userAgent === "Cloudflare-Workers";
