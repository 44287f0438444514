// Which model a batch's answers are from, so that no run adds another's to them.
import { isForegone, type Questions } from "../core/questions.js";
import { own } from "../core/records.js";
import type { Recipe } from "../models/local/recipes.js";
import type { Answered } from "../run/reply.js";

/** The first model, or its fallback. */
export interface ModelPart {
  /** The same on every machine. */
  name: string;
  /** What names it in a flag. An endpoint with no provider has nothing that does. */
  spec?: string;
  hosted: boolean;
  /** Set where a program gave the model itself: the ids of the models in it, if it is one of sayso's wrappers. */
  wrapped?: string[];
  /** Of all that its answers depend on, but for a hosted model's name. */
  digest: string;
}

/** What tells one model's answers from another's. A batch's progress and Redis hold it as JSON. */
export interface ModelIdentity {
  name: string;
  /** Also covers what the name does not: an endpoint, a fallback, a revision, a learned file's content. */
  digest: string;
  /** What `digest` may be in progress of format 1, which knew no revisions, and had llama.cpp on another port. */
  format1Digests?: string[];
  parts: ModelPart[];
  /** Set where a part is `local`. */
  recipe?: Recipe;
}

/** Joins the names of the models that shared a row, where it is not known which answered what. */
export const AND = " + ";

/** The models that have answered behind each hosted part's name, which its vendor may move from one to the next. */
export class Aliases {
  readonly #parts: readonly ModelPart[];
  readonly #asked: string[];
  /** By a part's place, and in a wrapper also by the backup that answered. */
  readonly #seen = new Map<string, Set<string>>();

  constructor({ parts }: ModelIdentity, questions: Questions) {
    this.#parts = parts;
    // No model is asked a choice of one option.
    this.#asked = Object.entries(questions).flatMap(([name, question]) => (isForegone(question) ? [] : name));
  }

  /** The hosted parts that had a share in a reply, with the names that their vendors gave. */
  #behind({ sources }: Answered): { at: number; role: string; model: string }[] {
    const isHosted = (model: string): boolean => this.#parts.every(({ name, hosted }) => hosted || name !== model);
    const wrapped = this.#parts.flatMap((part) => part.wrapped ?? []);
    const inWrapper = wrapped.length > 0;
    return this.#asked
      .flatMap((name) => own(sources, name) ?? [])
      .flatMap(({ model, backup, revision }) => {
        const at = this.#parts[0]?.hosted && (backup === undefined || !this.#parts[1]) ? 0 : 1;
        // The digest covers a wrapper's parts, but for what stands behind a hosted one's name.
        if (!this.#parts[at]?.hosted || (inWrapper && (revision || wrapped.includes(model)))) return [];
        const role = backup !== undefined && (inWrapper || at === 0) ? `${at} ${backup}` : `${at}`;
        return model
          .split(AND)
          .filter(isHosted)
          .map((name) => ({ at, role, model: name }));
      });
  }

  note(reply: Answered): void {
    for (const { role, model } of this.#behind(reply))
      this.#seen.set(role, (this.#seen.get(role) ?? new Set<string>()).add(model));
  }

  /** Whether the parts are those that a batch began with, or name outright the models that were behind those. */
  arePinned(begun: ModelIdentity): boolean {
    const isSame = ({ name, digest }: ModelPart, at: number): boolean =>
      digest === begun.parts[at]?.digest &&
      (name === begun.parts[at].name || this.#seen.get(`${at}`)?.has(name.replace(/^.*?\//, "")) === true);
    return begun.parts.length === this.#parts.length && this.#parts.every(isSame);
  }

  /** If a reply is from another model than those that were noted, what has changed and how to undo it. */
  moved(reply: Answered): { change: string; fix: string } | undefined {
    const move = this.#behind(reply).find(({ role, model }) => this.#seen.get(role)?.has(model) === false);
    const part = move && this.#parts[move.at];
    if (!part) return undefined;
    const { at, role, model: now } = move;
    const before = [...(this.#seen.get(role) ?? [])].at(-1);
    const change = `the model behind ${part.name} has changed (${before}, now ${now})`;
    if (part.wrapped) return { change, fix: `Have ${before} answer` };
    const pinned = part.spec?.replace(/\/.*/s, () => `/${before}`);
    // --model puts the settings' fallback aside.
    const fallback = this.#parts[1] ? ` --fallback ${this.#parts[1].spec}` : "";
    const flags = at === 0 ? `--model ${pinned}${fallback}` : `--fallback ${pinned}`;
    return { change, fix: pinned ? `Add ${flags}` : `Run \`sayso config set decisions.model ${before}\`` };
  }
}
