import type { ComponentChildren, JSX } from "preact";
import type { Outcome } from "../../src/core/questions.js";
import { outcomeText } from "../../src/text/wording.js";
import { Failure, Notices } from "../notices.js";
import { ItemCard, placeOf } from "./item-card.js";
import { keyOf, type QueuedItem, type ReviewQueue, type Step } from "./queue.js";
import { useKeys } from "./use-keys.js";

const said = ({ question }: QueuedItem, value: Outcome): string =>
  outcomeText(value, question.type === "score" ? question.levels : undefined);

const stepText = ({ item, value }: Step): string =>
  value === undefined ? `Skipped ${placeOf(item)}` : `Labelled ${placeOf(item)}: ${said(item, value)}`;

function conflictText(item: QueuedItem): string[] {
  const { conflict, label } = item;
  if (!conflict) return [];
  const theirs = `somebody else ${label ? `labelled this ${said(item, label.value)}` : "took this label away"}`;
  return conflict.mine === undefined
    ? [`${theirs} after you, so nothing was undone\nLabel it again, or skip it to leave it so.`]
    : [
        `${theirs} first, and you said ${said(item, conflict.mine)}\nLabel it again to settle that, or skip it to keep theirs.`,
      ];
}

interface DeskProps {
  queue: ReviewQueue;
  /** Lets no item be skipped, but to leave it somebody else's label. */
  noSkipping?: boolean;
  /** They stand in the item's place when there is none left. */
  children: ComponentChildren;
}

/** The item to label, and its keys. */
export function Desk({ queue, noSkipping, children }: DeskProps): JSX.Element {
  const maySkip = (): boolean => !noSkipping || queue.items[0]?.conflict !== undefined;
  const [skip, undo] = [() => maySkip() && queue.advance(), () => queue.undo()];
  useKeys(
    new Map([
      ["s", skip],
      ["u", undo],
      ["undo", undo],
    ]),
  );
  const [item, last] = [queue.items[0], queue.steps.at(-1)];
  return (
    <>
      <Failure error={queue.error} />
      {item && <Notices kind="warning" messages={conflictText(item)} />}
      {item && (
        <ItemCard key={`${keyOf(item)} ${item.label?.time}`} item={item} onLabel={(value) => queue.advance(value)} />
      )}
      {!item && queue.loading && <div class="card item" aria-busy="true" />}
      {!item && !queue.loading && queue.error === undefined && children}
      <div class="toolbar">
        <button type="button" disabled={!last} onClick={undo}>
          Undo <kbd>U</kbd>
        </button>
        <button type="button" disabled={!item || !maySkip()} onClick={skip}>
          Skip <kbd>S</kbd>
        </button>
        <span class="quiet" role="status">
          {last && stepText(last)}
        </span>
        <span
          class="quiet counts hint"
          hidden={!item || (item.random && !item.answer && item.question.type !== "tags")}
        >
          <kbd>↵</kbd> {item?.question.type === "tags" ? "saves the outlined tags" : "takes the outlined answer"}
        </span>
      </div>
    </>
  );
}
