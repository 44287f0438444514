// The recipe of `local`: the text is read once for each question, with its instructions, by the adapted reader.
import { withoutExamples } from "../../../core/examples.js";
import type { Question } from "../../../core/questions.js";
import { softmax } from "../../../core/softmax.js";
import { quote } from "../../../core/suggest.js";
import { grouped } from "../../../text/wording.js";
import type { Embed } from "../engine/embedder.js";
import type { Reader } from "../engine/reader.js";
import { remembered, sharedWork } from "../engine/remembered.js";
import { comparerOf } from "../examples.js";
import type { Answerer } from "../protocol.js";
import { FEW_OPTIONS, optionsOf, profilesOf, shortlistOf, similarities } from "../shortlist.js";
import { inputTooLong, MOST_TOKENS, passagesOf } from "../windows.js";
import { type Constants, type Findings, flattened, logitsOf } from "./distribution.js";
import { isForeign } from "./language.js";
import { readInWindows } from "./long-text.js";
import { promptOf, rowsOf } from "./rows.js";
import { type InputText, textOf } from "./text.js";

type Find = (text: InputText, questions: readonly Question[], signal?: AbortSignal) => Promise<Findings[]>;

/** What depends only on a question is remembered, and shared between calls. */
export function finderOf(reader: Reader, embed: Embed): Find {
  const promptFor = remembered(256, (key) => promptOf(JSON.parse(key), reader));
  // Each wording too, so that calls which give up early still get further each time.
  const embedWording = sharedWork(4096, embed);
  const profilesFor = sharedWork(64, (key, signal) =>
    profilesOf(optionsOf(JSON.parse(key)), (wording) => embedWording(wording, signal)),
  );
  const compare = comparerOf(embed);

  return ({ members, values }, questions, signal) => {
    let passages: Promise<Float32Array[]> | undefined;
    function embedded(): Promise<Float32Array[]> {
      passages ??= Promise.all(passagesOf(values.join("\n")).map((passage) => embed(passage, signal)));
      return passages;
    }
    async function shortlistFor(key: string): Promise<NonNullable<Findings["shortlist"]>> {
      const near = similarities(values.join("\n"), ...(await Promise.all([embedded(), profilesFor(key, signal)])));
      return { near, places: shortlistOf(near) };
    }
    // Every wording is checked before anything is read.
    const prompts = questions.map((question) => {
      const key = JSON.stringify(withoutExamples(question));
      return { question, key, ...promptFor(key) };
    });
    const findings = prompts.map(async ({ question, key, asked, branches }) => {
      const { type } = question;
      const shortlist = type === "choice" && branches.length > FEW_OPTIONS ? await shortlistFor(key) : undefined;
      const prompt = { asked, branches: shortlist?.places.map((place) => branches[place] ?? []) ?? branches };
      const odds = await readInWindows(members, type !== "score", async (ids) => {
        const reads = rowsOf(ids, prompt, reader.start).map((row) => reader.read(row, type, signal));
        return (await Promise.all(reads)).flat();
      });
      return { odds, shortlist, likenesses: await compare(question, embedded, signal) };
    });
    return Promise.all(findings);
  };
}

export function adapterAnswerer(reader: Reader, embed: Embed, constants: Constants): Answerer {
  const find = finderOf(reader, embed);
  return async ({ input, questions, truncate }, signal) => {
    const text = textOf(JSON.parse(input), reader.encode);
    if (text.cut && !truncate) throw inputTooLong(MOST_TOKENS);
    const findings = await find(text, Object.values(questions), signal);
    const foreign = isForeign(text.values, reader.encode);
    const warnings = [
      ...(text.cut ? [`the input was cut: only its first ${grouped(MOST_TOKENS)} tokens were read`] : []),
      ...(foreign
        ? ["the embedded model is unsure: it reads English, and the input seems to be in another language"]
        : []),
    ];
    const distributions = Object.entries(questions).map(([name, question], index) => {
      // There is one finding for each question.
      const [logits, nothingFits] = logitsOf(question, findings[index] as Findings, constants);
      if (nothingFits) {
        warnings.push(
          `the embedded model is unsure of ${quote(name)}: no option seems to fit, and none is named "other"`,
        );
      }
      return softmax(foreign || nothingFits ? flattened(logits) : logits);
    });
    return { distributions, tokens: text.members.flat().length, warnings };
  };
}
