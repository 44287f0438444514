import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { answerFrom, outcomeOf } from "../../src/core/answers.js";
import { type Outcome, outcomesIn, outcomesOf, type SingleOutcome } from "../../src/core/questions.js";
import type { ReviewItem } from "../../src/server/page/shapes.js";
import { counted, grouped, outcomeText } from "../../src/text/wording.js";
import { Bar, breakable, likeliestFirst, type Share, sharesOf } from "../bars.js";
import type { QueuedItem } from "./queue.js";
import { useKeys } from "./use-keys.js";

/** As many as there are digit keys. */
const LISTED = 9;

const searchable = (text: string): string => text.toLowerCase().replace(/[\s_-]+/g, " ");
const partsOf = (outcome: Outcome | undefined): readonly SingleOutcome[] =>
  outcome === undefined ? [] : outcomesIn(outcome);

export const placeOf = ({ id, from }: ReviewItem): string =>
  "line" in from ? `line ${grouped(from.line)}` : id.slice(0, 8);

/** A few outcomes keep their order, so that each keeps its key. Of many, those `named` come first, then the likeliest. */
function listed(all: Share[], named: readonly SingleOutcome[], search: string): Share[] {
  if (all.length <= LISTED) return all;
  const wanted = searchable(search.trim());
  const matching = likeliestFirst(all).filter(({ text, description }) =>
    searchable(`${text} ${description ?? ""}`).includes(wanted),
  );
  const nearness = ({ outcome, text }: Share): number =>
    wanted ? Number(searchable(text) === wanted) + Number(searchable(text).includes(wanted)) : +named.includes(outcome);
  return matching.sort((a, b) => nearness(b) - nearness(a)).slice(0, LISTED);
}

function Input({ item }: { item: ReviewItem }): JSX.Element {
  const { from, text, unshown, random } = item;
  const about =
    "line" in from
      ? [random && "picked at random, so nothing is suggested"]
      : [from.origin, from.model, new Date(from.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })];
  return (
    <div class="input">
      <blockquote dir="auto">{text}</blockquote>
      {unshown > 0 && (
        <p class="quiet">
          and {counted(unshown, "more character")};{" "}
          {"line" in from ? "the file" : <code>sayso log {placeOf(item)} --json</code>} has it all
        </p>
      )}
      <p class="quiet">{[placeOf(item), ...about].filter(Boolean).join(" · ")}</p>
    </div>
  );
}

export function ItemCard({ item, onLabel }: { item: QueuedItem; onLabel(value: Outcome): void }): JSX.Element {
  const { question, answer, suggested, conflict } = item;
  // A label that a file came with may be a model's, and so a suggestion too.
  const earlier = item.random && "line" in item.from && !conflict ? undefined : item.label?.value;
  const said = answer && outcomeOf(answer);
  const [search, setSearch] = useState("");
  const [outlined, setOutlined] = useState(partsOf(earlier ?? said));
  const card = useRef<HTMLElement>(null);
  const finder = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => card.current?.focus({ preventScroll: true }), []);
  const even = outcomesOf(question).map(() => 0.5);
  const all = sharesOf(question, answer ?? answerFrom(question, even));
  const shares = listed(all, [earlier, suggested, conflict?.mine].flatMap(partsOf), search);
  const isTags = question.type === "tags";
  const proposed = search && !isTags ? shares.slice(0, 1).map(({ outcome }) => outcome) : outlined;

  function toggle(outcome: SingleOutcome): void {
    setOutlined((now) => outcomesOf(question).filter((tag) => now.includes(tag) !== (tag === outcome)));
    setSearch("");
    card.current?.focus({ preventScroll: true });
  }
  const choose = (outcome?: SingleOutcome): void =>
    void (outcome !== undefined && (isTags ? toggle : onLabel)(outcome));
  const keyOf = (index: number): string => (question.type === "predicate" ? "yn".charAt(index) : String(index + 1));
  useKeys(
    new Map([
      ...shares.flatMap(({ outcome }, index) =>
        [keyOf(index), String(index + 1)].map((key) => [key, () => choose(outcome)] as const),
      ),
      ["enter", () => (isTags ? onLabel(outlined.map(String)) : choose(proposed[0]))],
      ["/", () => finder.current?.focus()],
    ]),
  );

  const nameOf = ({ outcome, text, description }: Share): JSX.Element => (
    <>
      {breakable(text)} {partsOf(earlier).includes(outcome) && <span class="tag">labelled before</span>}
      {partsOf(suggested).includes(outcome) && <span class="tag">likelier</span>}
      {description && searchable(description) !== searchable(text) && <small>{description}</small>}
    </>
  );
  return (
    <article class="card item" ref={card} tabIndex={-1}>
      <Input item={item} />
      <div class="outcomes">
        <header>
          <h3 dir="auto">{question.instructions}</h3>
          {answer && <span class="quiet">confidence {answer.confidence.toFixed(2)}</span>}
        </header>
        {all.length > LISTED && (
          <input
            ref={finder}
            type="search"
            aria-label="Find an option"
            placeholder={`Press / to find one of ${all.length} ${isTags ? "tags" : "options"}`}
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
            onKeyDown={(event) => {
              if (event.key === "Escape") card.current?.focus();
              if (event.key !== "Enter" || event.isComposing) return;
              // The next card is listening before this press would reach the window.
              event.stopPropagation();
              choose(search ? shares[0]?.outcome : isTags ? undefined : proposed[0]);
            }}
          />
        )}
        {shares.map((share, index) => (
          <button
            key={share.outcome}
            type="button"
            class={proposed.includes(share.outcome) ? "outcome proposed" : "outcome"}
            aria-pressed={isTags ? proposed.includes(share.outcome) : undefined}
            onClick={() => choose(share.outcome)}
          >
            <kbd>{keyOf(index).toUpperCase()}</kbd>
            {answer ? (
              <Bar probability={share.probability} lead={partsOf(said).includes(share.outcome)}>
                {nameOf(share)}
              </Bar>
            ) : (
              <span class="name">{nameOf(share)}</span>
            )}
          </button>
        ))}
        {shares.length === 0 && <p class="quiet">No option matches.</p>}
        {isTags && (
          <button type="button" class="primary" onClick={() => onLabel(outlined.map(String))}>
            Save: {outcomeText(outlined.map(String))}
          </button>
        )}
      </div>
    </article>
  );
}
