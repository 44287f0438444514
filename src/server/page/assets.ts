import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { getMimeType } from "hono/utils/mime";
import { packageFile } from "../../settings/folders.js";

const HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join("; "),
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-cache",
};

let files: Map<string, Uint8Array<ArrayBuffer>> | undefined;

/** A file of the built page. Names are looked up in a list, so none is ever used as a path. */
export function asset(name: string): Response | undefined {
  if (!files) {
    const folder = packageFile("dist/web");
    files = new Map(readdirSync(folder).map((file) => [file, new Uint8Array(readFileSync(join(folder, file)))]));
  }
  const body = files.get(name);
  return body && new Response(body, { headers: { ...HEADERS, "content-type": getMimeType(name) ?? "text/plain" } });
}
