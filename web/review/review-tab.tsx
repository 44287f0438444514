import type { JSX } from "preact";
import type { Overview } from "../../src/server/page/shapes.js";
import { counted, grouped } from "../../src/text/wording.js";
import { EmptyJournal, QuestionPicker } from "../journal-parts.js";
import { Empty, Failure } from "../notices.js";
import { goTo, linkTo, type Place } from "../place.js";
import { Segments } from "../segments.js";
import { useReply } from "../use-reply.js";
import { Desk } from "./desk.js";
import { useQueue } from "./use-queue.js";

const ORDERS = [
  ["unsure", "Least sure first"],
  ["random", "At random"],
  ["disputed", "Second look"],
] as const;

const PURPOSES = {
  unsure: "These labels teach a learned model the most. They cannot certify a threshold.",
  random:
    "These labels are a fair sample, so they can certify a threshold. So that it stays fair, none can be skipped.",
  disputed: "These labels are likely wrong, to judge by all the others. Finding them takes a moment.",
};

function Finished({ place, skipped }: { place: Place; skipped: number }): JSX.Element {
  return (
    <Empty title="Nothing more to label here">
      <p>
        {skipped > 0
          ? `You skipped ${counted(skipped, "answer")}, which will be here next time.`
          : "New decisions will appear as they are made. Those that are open in another tab are left to it."}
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
  if (!overview.value || !queue) return <Failure error={overview.error} />;
  const { recording, totals, questions } = overview.value;
  if (totals.answers === 0) return <EmptyJournal recording={recording} onTurnedOn={overview.reload} />;
  const counts = questions.find(({ id }) => id === place.question) ?? totals;
  const { order = "unsure" } = place;

  return (
    <div class="stack">
      <div class="toolbar">
        <QuestionPicker
          optional
          questions={questions}
          chosen={place.question}
          onChoose={(question) => goTo({ ...place, question })}
        />
        <Segments label="Order" choices={ORDERS} chosen={order} onChoose={(order) => goTo({ ...place, order })} />
        <span class="quiet counts">
          {grouped(counts.labelled)} of {grouped(counts.answers)} labelled, {grouped(counts.random)} at random
        </span>
      </div>
      <p class="quiet">{PURPOSES[order]}</p>
      <Desk queue={queue} noSkipping={order === "random"}>
        <Finished place={place} skipped={queue.skipped} />
      </Desk>
    </div>
  );
}
