import type { MarkedTurn } from "../latest-turn.js";
import type { Turn } from "../messages.js";
import { isForwarded, type MailLines, mailsIn, senderOf, subjectOf } from "./history.js";
import { withoutSignature } from "./signature.js";

export { withoutMarkup } from "./html.js";

const linesOf = (mail: MailLines): string[] => [...subjectOf(mail), ...withoutSignature(mail.body).message];
const turnOf = (lines: readonly string[]): Turn => ({ role: "user", content: lines.join("\n") });

/** A mail's own message, apart from the mails that it quotes and, unless `signed`, its signature. Undefined if it has neither. */
export function markMail(text: string, signed: boolean): MarkedTurn | undefined {
  const [own, ...quoted] = mailsIn(text);
  const { message, around } = withoutSignature(own.body);
  if (quoted.length === 0 && (around.length === 0 || message.length === 0)) return undefined;
  // A mail that is forwarded or introduced is the matter itself, and no history.
  const [first] = quoted;
  const shown = first && (isForwarded(first) || message.at(-1)?.endsWith(":")) ? quoted.splice(0, 1) : [];
  const latest = [own, ...shown].flatMap((mail) => [...senderOf(mail), ...linesOf(mail)]);
  return {
    earlier: quoted.map((mail) => turnOf(linesOf(mail))).reverse(),
    latest: turnOf(signed ? [...latest, ...around] : latest),
  };
}
