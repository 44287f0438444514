import type { ChoiceQuestion } from "../../../core/questions.js";
import { FEW_OPTIONS, type OptionProfile, optionsOf, profilesOf, shortlistOf, similarities } from "../shortlist.js";
import { optionStatement } from "./option-wording.js";
import type { Look, Plan } from "./plan.js";

export function choicePlan(question: ChoiceQuestion): Plan {
  const options = optionsOf(question);
  const statements = options.map(([name, description]) => optionStatement(name, description));
  const places = new Map(options.map(([name], place) => [name, place]));
  // Nothing entails "other". It has a constant for its log-odds, and so wins when no option beats that.
  const withCatchAll = (rows: number[][], width: number): number[][] =>
    Object.keys(question.options).map((name) => {
      const row = rows[places.get(name) ?? -1];
      return row ? [0, ...row] : [1, ...Array<number>(width).fill(0)];
    });

  if (options.length <= FEW_OPTIONS) {
    const features = async ({ entails }: Look): Promise<number[][]> =>
      withCatchAll(await Promise.all(statements.map(async (statement) => [await entails(statement)])), 1);
    return { kind: "fewOptions", statements, features };
  }
  let profiles: Promise<OptionProfile[]> | undefined;
  return {
    kind: "manyOptions",
    statements,
    async features({ text, vectors, embed, entails }) {
      profiles ??= profilesOf(options, embed);
      const near = similarities(text, ...(await Promise.all([vectors(), profiles])));
      const shortlist = shortlistOf(near);
      const rows = statements.map(async (statement, place) =>
        shortlist.includes(place) ? [near[place] ?? 0, 1, await entails(statement)] : [near[place] ?? 0, 0, 0],
      );
      return withCatchAll(await Promise.all(rows), 3);
    },
  };
}
