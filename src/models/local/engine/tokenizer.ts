import { readFileSync } from "node:fs";
import { Tokenizer } from "@huggingface/tokenizers";
import { remembered } from "./remembered.js";

export interface Tokens {
  ids: number[];
  /** For each id, where its word starts in the text. */
  starts: number[];
  /** How many characters at the end of the text are not among the ids. */
  unread: number;
}

export interface TextTokenizer {
  start: number;
  separator: number;
  /** The ids of a text's first `budget` tokens. The rest of the text costs no time. */
  encode(text: string, budget: number): Tokens;
}

interface Special {
  id: number;
  content: string;
}

export function openTokenizer(path: string): TextTokenizer {
  const description = JSON.parse(readFileSync(path, "utf8"));
  const specials: Special[] = description.added_tokens;
  // A typed "[SEP]" must stay text, so the special pieces get names that no word can match.
  if (description.model.type === "Unigram") {
    for (const { id, content } of specials) description.model.vocab[id]?.splice(0, 1, ` ${content}`);
  }
  const tokenizer = new Tokenizer({ ...description, added_tokens: [] }, {});
  const special = (...names: string[]): number => {
    const found = specials.find(({ content }) => names.includes(content));
    if (!found) throw new Error(`${path} has no ${names[0]} token`);
    return found.id;
  };
  const idsOf = remembered(20_000, (word): number[] => tokenizer.encode(word, { add_special_tokens: false }).ids);
  return {
    start: special("[CLS]", "<s>"),
    separator: special("[SEP]", "</s>"),
    encode(text, budget) {
      const tokens: Tokens = { ids: [], starts: [], unread: 0 };
      // No token spans a space, so words are encoded one at a time and remembered.
      for (const { 0: word, index } of text.matchAll(/\S{1,256}/gu)) {
        for (const id of idsOf(word.toWellFormed())) {
          if (tokens.ids.length === budget) return { ...tokens, unread: text.length - index };
          tokens.ids.push(id);
          tokens.starts.push(index);
        }
      }
      return tokens;
    },
  };
}
