import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Overview } from "../../src/server/page/shapes.js";
import { counted, grouped, outcomeText } from "../../src/text/wording.js";
import { EmptyJournal, QuestionPicker } from "../journal-parts.js";
import { Empty, Failure } from "../notices.js";
import { goTo, linkTo, type Place } from "../place.js";
import { Segments } from "../segments.js";
import { call, withQuery } from "../server.js";
import { useReply } from "../use-reply.js";
import { ItemCard } from "./item-card.js";
import { type Journal, keyOf, ReviewQueue, type Step } from "./queue.js";
import { useKeys } from "./use-keys.js";

const ORDERS = [
  [false, "Least sure first"],
  [true, "At random"],
] as const;

const PURPOSES = {
  unsure: "These labels teach a learned model the most. They cannot certify a threshold.",
  random: "These labels are a fair sample, so they can certify a threshold. Skipping the hard ones would spoil that.",
};

function useQueue({ question, random = false }: Place, onStored: () => void): ReviewQueue {
  const [, setRound] = useState(0);
  return useMemo(() => {
    const journal: Journal = {
      fetch: (skip) => call("GET", withQuery("api/review", { order: random ? "random" : "unsure", question, skip })),
      store: (change) => call("PUT", "api/label", change).then(onStored),
    };
    return new ReviewQueue(journal, random, () => setRound((last) => last + 1));
  }, [question, random, onStored]);
}

function stepText({ item: { question, id }, value }: Step): string {
  const levels = question.type === "score" ? question.levels : undefined;
  return value === undefined
    ? `Skipped ${id.slice(0, 8)}`
    : `Labelled ${id.slice(0, 8)}: ${outcomeText(value, levels)}`;
}

function Finished({ place, skipped }: { place: Place; skipped: number }): JSX.Element {
  return (
    <Empty title="Nothing more to label here">
      <p>
        {skipped > 0
          ? `You skipped ${counted(skipped, "answer")}, which will be here next time.`
          : "New decisions will appear as they are made."}
      </p>
      <a class="button primary" href={linkTo({ tab: "trust", question: place.question })}>
        See how far to trust the answers
      </a>
    </Empty>
  );
}

export function ReviewTab({ place }: { place: Place }): JSX.Element {
  const overview = useReply<Overview>("api/overview");
  const queue = useQueue(place, overview.reload);
  const [skip, undo] = [() => queue.advance(), () => queue.undo()];
  useKeys(
    new Map([
      ["s", skip],
      ["u", undo],
      ["undo", undo],
    ]),
  );
  if (!overview.value) return <Failure error={overview.error} />;
  const { recording, totals, questions } = overview.value;
  if (totals.answers === 0) return <EmptyJournal recording={recording} onTurnedOn={overview.reload} />;
  const counts = questions.find(({ id }) => id === place.question) ?? totals;
  const [item, last] = [queue.items[0], queue.steps.at(-1)];

  return (
    <div class="stack">
      <div class="toolbar">
        <QuestionPicker
          optional
          questions={questions}
          chosen={place.question}
          onChoose={(question) => goTo({ ...place, question })}
        />
        <Segments
          label="Order"
          choices={ORDERS}
          chosen={place.random ?? false}
          onChoose={(random) => goTo({ ...place, random })}
        />
        <span class="quiet counts">
          {grouped(counts.labelled)} of {grouped(counts.answers)} labelled, {grouped(counts.random)} at random
        </span>
      </div>
      <p class="quiet">{PURPOSES[place.random ? "random" : "unsure"]}</p>
      <Failure error={queue.error} />
      {item && item.answer.type !== "refusal" && (
        <ItemCard
          key={`${place.random} ${place.question} ${keyOf(item)}`}
          item={item}
          answer={item.answer}
          onLabel={(value) => queue.advance(value)}
        />
      )}
      {!item && queue.loading && <div class="card item" />}
      {!item && !queue.loading && queue.error === undefined && <Finished place={place} skipped={queue.skipped} />}
      <div class="toolbar">
        <button type="button" disabled={!last} onClick={undo}>
          Undo <kbd>U</kbd>
        </button>
        <button type="button" disabled={!item} onClick={skip}>
          Skip <kbd>S</kbd>
        </button>
        <span class="quiet" role="status">
          {last && stepText(last)}
        </span>
        <span class="quiet counts hint" hidden={!item}>
          <kbd>↵</kbd> takes the outlined answer
        </span>
      </div>
    </div>
  );
}
