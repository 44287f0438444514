import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { FileView } from "../../src/server/page/shapes.js";
import { counted, grouped } from "../../src/text/wording.js";
import { Empty, Failure, Notices } from "../notices.js";
import { goTo, type Place } from "../place.js";
import { Segments } from "../segments.js";
import { call } from "../server.js";
import { LearningStatus, useLearning } from "../use-learning.js";
import { useReply } from "../use-reply.js";
import { Desk } from "./desk.js";
import { Standing } from "./standing.js";
import { useKeys } from "./use-keys.js";
import { useQueue } from "./use-queue.js";

const POLL_MS = 1500;
const KEYS = { t: "unsure", r: "random", d: "disputed" } as const;

const PURPOSES = {
  unsure: "The rows that teach most come first. One in five is picked at random, to measure and certify.",
  random:
    "These labels are a fair sample, so they can certify a threshold. Those after a skipped row wait for its label.",
  disputed: "These labels are likely wrong, to judge by all the others.",
};

function Earlier({ name, instructions, count }: FileView["earlier"][number]): JSX.Element {
  const [error, setError] = useState<unknown>();
  // The rows that wait in this page would be shown without their new labels.
  const carry = (): unknown => call("POST", "api/file/earlier", { name }).then(() => location.reload(), setError);
  return (
    <div class="notice toolbar">
      <span>
        {counted(count, "row")} had a label when the question was worded “{instructions}”, or had other options.
      </span>
      <button type="button" onClick={carry}>
        Use the earlier labels
      </button>
      <Failure error={error} />
    </div>
  );
}

/** Review, on the rows of the file that `sayso label` was given. */
export function FileTab({ place }: { place: Place }): JSX.Element {
  const { value: latest, error, reload } = useReply<FileView>("api/file");
  const [view, setView] = useState(latest);
  const queue = useQueue(place, reload);
  const [run, learn] = useLearning("api/file/learn");
  const finish = (): unknown => run.busy || queue?.stored.then(() => learn());
  const { order = "unsure" } = place;
  useKeys(
    new Map([
      ["l", finish],
      ...Object.entries(KEYS).map(([key, order]) => [key, () => goTo({ ...place, order })] as const),
    ]),
  );
  useEffect(() => {
    if (latest) setView(latest);
    // A refit may have found more to look at, and another tab may have left some.
    if (latest && queue?.items.length === 0 && queue.error === undefined) queue.refill(true);
    const timer = setTimeout(reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [latest, error]);
  if (!view || !queue) return <Failure error={error} />;
  const { paths, labelled, random, rows, isRead, disputed } = view;
  const orders = [
    ["unsure", "Teaching"],
    ["random", "At random"],
    ["disputed", `Second look${disputed > 0 ? ` (${disputed})` : ""}`],
  ] as const;

  return (
    <div class="stack">
      <div class="toolbar">
        <h2>{paths.file}</h2>
        <Segments label="Order" choices={orders} chosen={order} onChoose={(order) => goTo({ ...place, order })} />
        <span class="quiet counts">
          {grouped(labelled)} of {grouped(rows)}
          {!isRead && " or more"} labelled, {grouped(random)} at random
        </span>
      </div>
      <p class="quiet">{PURPOSES[order]}</p>
      {view.earlier.map((earlier) => (
        <Earlier key={earlier.name} {...earlier} />
      ))}
      <Desk queue={queue}>
        <Empty title="Nothing more to label here">
          <p>
            {queue.skipped > 0
              ? `You skipped ${counted(queue.skipped, "row")}, which will be here next time.`
              : "Rows that are open in another tab are left to it."}
          </p>
        </Empty>
      </Desk>
      <Notices kind="warning" messages={view.warnings} />
      <div class="standings">
        {view.questions.map((question) => (
          <Standing key={question.name} view={view} {...question} />
        ))}
        <section class="card learn">
          <h2>Learn from these labels</h2>
          <p class="quiet">
            Writes the rows with their labels to <code>{paths.table}</code>, and what it learns from them to{" "}
            <code>{paths.learned}</code>. You can go on labelling afterwards.
          </p>
          <div class="toolbar">
            <button type="button" class="primary" disabled={run.busy} aria-busy={run.busy} onClick={finish}>
              Learn and save <kbd>L</kbd>
            </button>
          </div>
          <LearningStatus run={run} done="Saved" />
        </section>
      </div>
    </div>
  );
}
