import { SaysoError } from "../core/errors.js";

/** A request that the server turns away by itself, before any model sees it. */
export class HttpError extends SaysoError {
  override name = "HttpError";

  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}
