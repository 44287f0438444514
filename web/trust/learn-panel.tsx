import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ListedQuestion } from "../../src/server/page/shapes.js";
import { counted } from "../../src/text/wording.js";
import { Segments } from "../segments.js";
import { LearningStatus, useLearning } from "../use-learning.js";

const EMBEDDERS = [
  ["english", "English"],
  ["multilingual", "Multilingual"],
] as const;

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The questions with labels that were asked under this one's name before it. */
export const earlierWordings = ({ id, name, type }: ListedQuestion, all: ListedQuestion[]): ListedQuestion[] =>
  all.filter((other) => other.id < id && other.name === name && other.type === type && other.labelled > 0);

interface Props {
  question: ListedQuestion;
  wordings: ListedQuestion[];
  maxError: number;
}

export function LearnPanel({ question, wordings, maxError }: Props): JSX.Element {
  const [run, learn] = useLearning("api/learn");
  const [embedder, setEmbedder] = useState("english");
  const [earlier, setEarlier] = useState<number[]>([]);
  const toggle = (id: number): void =>
    setEarlier(earlier.includes(id) ? earlier.filter((other) => other !== id) : [...earlier, id]);

  async function learnAndDownload(): Promise<void> {
    const learned = await learn({ question: question.id, earlier, maxError, embedder });
    if (learned) download(learned.name, learned.file);
  }

  return (
    <section class="card learn">
      <h2>Learn from these labels</h2>
      <p class="quiet">
        Fits a small model to this question's {counted(question.labelled, "label")}. The file holds none of the texts,
        and works as <code>--model</code> everywhere.
      </p>
      {wordings.map(({ id, labelled, instructions }) => (
        <label key={id}>
          <input type="checkbox" checked={earlier.includes(id)} onChange={() => toggle(id)} /> And to the{" "}
          {counted(labelled, "label")} of its earlier wording, “{instructions}”
        </label>
      ))}
      <div class="toolbar">
        <button type="button" class="primary" disabled={run.busy} aria-busy={run.busy} onClick={learnAndDownload}>
          Learn and download
        </button>
        <Segments label="Language of the texts" choices={EMBEDDERS} chosen={embedder} onChoose={setEmbedder} />
      </div>
      <LearningStatus run={run} done="Downloaded" />
    </section>
  );
}
