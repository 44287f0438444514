import { isNudge } from "./wording.js";

const GO_AHEAD_WORDS = new Set(
  `y yes yep yeah yup ya sure k kk ok okay alright right fine good great perfect cool nice lgtm approved agreed agree
  correct continue proceed resume go going ahead on carry keep working moving do it that this so then now next more
  again try retry please pls thanks thank you let's lets sounds looks for and i with the rest finish
  si sí oui ja da tak sim はい 好 好的 继续 続けて weiter continúa continua continuez`.split(/\s+/),
);

/** Whether a message only says "yes" or "continue", and so means nothing without the request before it. */
export function isGoAhead(message: string): boolean {
  if (message.length > 60) return false;
  const words = message
    .toLowerCase()
    .replaceAll("’", "'")
    .split(/[\s!-&(-/:-@。！，]|[\ud800-\udfff]/);
  return words.every((word) => word === "" || GO_AHEAD_WORDS.has(word));
}

/** The request that the agent is working on, from the user's messages, latest last. */
export function requestOf(messages: readonly string[]): string {
  const typed = messages.map((message) => message.trim()).filter((message) => message !== "" && !isNudge(message));
  const last = typed.at(-1) ?? "";
  const earlier = isGoAhead(last) ? typed.findLast((message) => !isGoAhead(message)) : undefined;
  return earlier === undefined ? last : `${earlier}\n\n[later] ${last}`;
}
