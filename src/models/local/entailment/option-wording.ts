// How an option or a level is put to the reader, which judges statements about the text.
import { spokenName } from "../shortlist.js";
import { isAbout, sentence, suggests, uncapitalised } from "./sentence.js";

export function optionStatement(name: string, description: string | null): string {
  const spoken = spokenName(name);
  if (description === null || spokenName(description) === spoken) return isAbout(uncapitalised(description ?? spoken));
  return suggests(description);
}

export function levelStatement(level: string): string {
  const isSentence = /\w (is|are|was|were|has|have) /.test(level) && !level.includes(":");
  return isSentence ? sentence(level) : sentence("this text is", uncapitalised(level));
}
