import { type ChoiceQuestion, catchAllOf } from "../../../core/questions.js";
import { type OptionProfile, profilesOf, similarities } from "../shortlist.js";
import { optionStatement } from "./option-wording.js";
import type { Look, Plan } from "./plan.js";

/** Up to this many options, the reader reads them all. */
const FEW = 8;
/** Of more, it reads this many at most, and none that lies far below the nearest. */
const SHORTLIST = 6;
const FAR_BELOW = 0.2;

export function choicePlan(question: ChoiceQuestion): Plan {
  const catchAll = catchAllOf(question);
  // Sorted, so that the order in which the options were given has no say in the shortlist.
  const options = Object.entries(question.options)
    .filter(([name]) => name !== catchAll)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const statements = options.map(([name, description]) => optionStatement(name, description));
  const places = new Map(options.map(([name], place) => [name, place]));
  // Nothing entails "other". It has a constant for its log-odds, and so wins when no option beats that.
  const withCatchAll = (rows: number[][], width: number): number[][] =>
    Object.keys(question.options).map((name) => {
      const row = rows[places.get(name) ?? -1];
      return row ? [0, ...row] : [1, ...Array<number>(width).fill(0)];
    });

  if (options.length <= FEW) {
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
      const ranked = [...near.entries()].sort((a, b) => b[1] - a[1]).slice(0, SHORTLIST);
      const least = Math.max(...near) - FAR_BELOW;
      const shortlist = ranked
        .filter(([, similarity], rank) => rank < 2 || similarity >= least)
        .map(([place]) => place);
      const rows = statements.map(async (statement, place) =>
        shortlist.includes(place) ? [near[place] ?? 0, 1, await entails(statement)] : [near[place] ?? 0, 0, 0],
      );
      return withCatchAll(await Promise.all(rows), 3);
    },
  };
}
