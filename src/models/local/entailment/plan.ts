// How each type of question becomes statements, and what is found of them becomes features.
import type { ChoiceQuestion, PredicateQuestion, ScoreQuestion, SingleQuestion } from "../../../core/questions.js";
import type { Embed } from "../engine/embedder.js";
import {
  cosine,
  FEW_OPTIONS,
  nearest,
  type OptionProfile,
  optionsOf,
  profilesOf,
  shortlistOf,
  similarities,
} from "../shortlist.js";
import { claimOf } from "./claim.js";
import type weights from "./recipe.weights.json";
import { isAbout, levelStatement, optionStatement, suggests } from "./wording.js";

/** The kinds of question that have weights of their own. */
export type Kind = keyof typeof weights;

/** One window of the input, as a plan can look at it. */
export interface Look {
  text: string;
  /** The reader's log-odds that the window entails a statement. */
  entails(statement: string): Promise<number>;
  /** The same for a text that says nothing, which shows how readily the reader agrees with that wording. */
  baseline(statement: string): Promise<number>;
  /** One for each passage of the window. A long text's vector would blur what any part of it says. */
  vectors(): Promise<Float32Array[]>;
  /** Embeds a question's own wording, which is remembered. */
  embed: Embed;
}

/** How one question is answered. An outcome's log-odds are its features times the weights of the kind. */
export interface Plan {
  kind: Kind;
  /** Every statement that `features` may put to the reader, so that the windows can leave room for the longest. */
  statements: string[];
  /** One row of features for each outcome, in the order of `outcomesOf`. */
  features(look: Look): Promise<number[][]>;
}

const COMPARES = /\b(same|similar|duplicates?|relevant|related|match(es)?|equivalent|paraphrases?)\b/i;

function plan(kind: Kind, statements: string[], closeness?: (look: Look) => Promise<number>): Plan {
  return {
    kind,
    statements,
    async features(look) {
      const yes = await Promise.all([1, ...statements.map(look.entails), ...(closeness ? [closeness(look)] : [])]);
      return [yes.map(() => 0), yes];
    },
  };
}

/** `parts` are the two texts of a JSON input that holds just two. */
function predicatePlan({ instructions, options = {} }: PredicateQuestion, parts?: readonly [string, string]): Plan {
  const { yes, no, topic } = claimOf(instructions);
  if (options.true !== undefined || options.false !== undefined) {
    return plan("described", [yes, options.true ?? yes, options.false ?? no].map(suggests));
  }
  // The reader cannot compare two parts of its text, but the embedder can.
  if (parts && COMPARES.test(yes) && !/\bnot\b/.test(yes)) {
    return plan("comparison", [suggests(yes)], async ({ embed }) =>
      cosine(...(await Promise.all([embed(parts[0]), embed(parts[1])]))),
    );
  }
  if (topic === undefined) return plan("claim", [yes, no].map(suggests));
  return plan("topic", [isAbout(topic)], async ({ vectors, embed }) =>
    nearest(...(await Promise.all([vectors(), embed(topic)]))),
  );
}

function choicePlan(question: ChoiceQuestion): Plan {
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
      // The call that began them may have been given up.
      profiles = profiles?.catch(() => profilesOf(options, embed)) ?? profilesOf(options, embed);
      const near = similarities(text, ...(await Promise.all([vectors(), profiles])));
      const shortlist = shortlistOf(near);
      const rows = statements.map(async (statement, place) =>
        shortlist.includes(place) ? [near[place] ?? 0, 1, await entails(statement)] : [near[place] ?? 0, 0, 0],
      );
      return withCatchAll(await Promise.all(rows), 3);
    },
  };
}

function scorePlan({ levels }: ScoreQuestion): Plan {
  const statements = levels.map(levelStatement);
  // A mild level is entailed by the stronger one beside it too, so the reader favours the middle of a scale.
  const middleness = (level: number): number => 1 - Math.abs((2 * level) / (levels.length - 1) - 1);
  return {
    kind: "score",
    statements,
    features: ({ entails, baseline }) =>
      Promise.all(
        statements.map((statement, level) => Promise.all([entails(statement), baseline(statement), middleness(level)])),
      ),
  };
}

export function planFor(question: SingleQuestion, parts?: [string, string]): Plan {
  if (question.type === "predicate") return predicatePlan(question, parts);
  return question.type === "choice" ? choicePlan(question) : scorePlan(question);
}
