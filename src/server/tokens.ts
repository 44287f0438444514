import { hash, randomBytes } from "node:crypto";
import { InvalidRequestError } from "../core/errors.js";
import type { Caller } from "../tools/tools.js";
import { HttpError } from "./http-error.js";

// Tokens are compared by digest, so the time that a comparison takes says nothing about them.
const digest = (token: string): string => hash("sha256", token);

function bearerOf(authorization: string | undefined): string {
  const token = /^bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
  return token === undefined ? "" : digest(token);
}

function unauthorized(bearer: string, fix: string): HttpError {
  return new HttpError(401, `${bearer ? "the token is wrong" : "a token is needed"}\n${fix}`, {
    "www-authenticate": 'Bearer realm="sayso"',
  });
}

/**
 * Who may do what. Tokens that the user set close the whole server to callers without one. The token that is made
 * here closes nothing by existing: it opens the journal, the settings and job lists, which are never open to all.
 */
export class Tokens {
  /** For the page's link. New at every start, so that the user's own token is never printed. */
  readonly made = randomBytes(24).toString("base64url");
  readonly areSet: boolean;
  readonly #known: Set<string>;
  readonly #owners: Set<string>;

  /** The first token is the owner's. Each further one may only ask, and read its own jobs. */
  constructor(tokens: readonly string[]) {
    if (tokens.some((token) => !/^[\x21-\x7e]+$/.test(token))) {
      throw new InvalidRequestError(
        "a token is empty, or holds a space or a character outside ASCII\nMake one with: openssl rand -hex 24",
      );
    }
    this.areSet = tokens.length > 0;
    this.#known = new Set([this.made, ...tokens].map(digest));
    this.#owners = new Set([this.made, ...tokens.slice(0, 1)].map(digest));
  }

  /** With no token set, whatever key an SDK insists on sending is ignored. */
  checkCaller(authorization: string | undefined): void {
    if (!this.areSet) return;
    const bearer = bearerOf(authorization);
    if (!this.#known.has(bearer)) {
      throw unauthorized(bearer, 'Send the token of `sayso serve` as the API key: "Authorization: Bearer TOKEN".');
    }
  }

  checkOwner(authorization: string | undefined): void {
    const bearer = bearerOf(authorization);
    if (this.#owners.has(bearer)) return;
    const fix = "Open the link that `sayso serve` printed when it started.";
    if (!this.#known.has(bearer)) throw unauthorized(bearer, fix);
    throw new HttpError(403, `this token may ask questions, but not open the page\n${fix}`);
  }

  /** Jobs belong to whatever token came with them, but only a token that the server knows may list them. */
  callerOf(authorization: string | undefined): Caller {
    const bearer = bearerOf(authorization);
    return { session: bearer, anonymous: !this.#known.has(bearer) };
  }
}
