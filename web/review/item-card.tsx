import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Answer, outcomeOf } from "../../src/core/answers.js";
import type { Outcome } from "../../src/core/questions.js";
import type { ReviewItem } from "../../src/server/page/shapes.js";
import { counted } from "../../src/text/wording.js";
import { Bar, breakable, likeliestFirst, type Share, sharesOf } from "../bars.js";
import { useKeys } from "./use-keys.js";

/** As many as there are digit keys. */
const LISTED = 9;

interface Props {
  item: ReviewItem;
  answer: Answer;
  onLabel(value: Outcome): void;
}

const searchable = (text: string): string => text.toLowerCase().replace(/[\s_-]+/g, " ");

/** A few outcomes keep their order, so that each keeps its key. Of many, the likeliest that match are listed. */
function listed(all: Share[], search: string): Share[] {
  if (all.length <= LISTED) return all;
  const wanted = searchable(search.trim());
  const matching = likeliestFirst(all).filter(({ text, description }) =>
    searchable(`${text} ${description ?? ""}`).includes(wanted),
  );
  const nearness = ({ text }: Share): number =>
    Number(searchable(text) === wanted) + Number(searchable(text).includes(wanted));
  return matching.sort((a, b) => nearness(b) - nearness(a)).slice(0, LISTED);
}

export function ItemCard({ item, answer, onLabel }: Props): JSX.Element {
  const [search, setSearch] = useState("");
  const card = useRef<HTMLElement>(null);
  const finder = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => card.current?.focus({ preventScroll: true }), []);
  const all = sharesOf(item.question, answer);
  const shares = listed(all, search);
  const proposed = search ? shares[0]?.outcome : (item.label?.value ?? outcomeOf(answer));
  const accept = (): void => void (proposed !== undefined && onLabel(proposed));
  const keyOf = (index: number): string => (answer.type === "predicate" ? "yn".charAt(index) : String(index + 1));
  useKeys(
    new Map([
      ...shares.flatMap(({ outcome }, index) =>
        [keyOf(index), String(index + 1)].map((key) => [key, () => onLabel(outcome)] as const),
      ),
      ["enter", accept],
      ["/", () => finder.current?.focus()],
    ]),
  );

  return (
    <article class="card item" ref={card} tabIndex={-1}>
      <div class="input">
        <blockquote dir="auto">{item.text}</blockquote>
        {item.unshown > 0 && (
          <p class="quiet">
            and {counted(item.unshown, "more character")}; <code>sayso log {item.id.slice(0, 8)} --json</code> has it
            all
          </p>
        )}
        <p class="quiet">
          {[
            item.id.slice(0, 8),
            item.origin,
            item.source.model,
            new Date(item.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
          ].join(" · ")}
        </p>
      </div>
      <div class="outcomes">
        <header>
          <h3 dir="auto">{item.question.instructions}</h3>
          <span class="quiet">confidence {answer.confidence.toFixed(2)}</span>
        </header>
        {all.length > LISTED && (
          <input
            ref={finder}
            type="search"
            aria-label="Find an option"
            placeholder={`Press / to find one of ${all.length} options`}
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
            onKeyDown={(event) => {
              if (event.key === "Escape") card.current?.focus();
              if (event.key !== "Enter" || event.isComposing) return;
              // The next card is listening before this press would reach the window.
              event.stopPropagation();
              accept();
            }}
          />
        )}
        {shares.map(({ outcome, text, description, probability }, index) => (
          <button
            key={outcome}
            type="button"
            class={outcome === proposed ? "outcome proposed" : "outcome"}
            onClick={() => onLabel(outcome)}
          >
            <kbd>{keyOf(index).toUpperCase()}</kbd>
            <Bar probability={probability} lead={outcome === outcomeOf(answer)}>
              {breakable(text)} {outcome === item.label?.value && <span class="tag">labelled before</span>}
              {description && searchable(description) !== searchable(text) && <small>{description}</small>}
            </Bar>
          </button>
        ))}
        {shares.length === 0 && <p class="quiet">No option matches.</p>}
      </div>
    </article>
  );
}
