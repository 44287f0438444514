import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { DecisionRequest } from "../../src/core/model.js";
import type { Questions } from "../../src/core/questions.js";
import { modelResult } from "../../src/core/results.js";
import { asPredicates } from "../../src/core/tags.js";
import type { Tried } from "../../src/server/page/shapes.js";
import { grouped } from "../../src/text/wording.js";
import { systemOneClient } from "../../src/wire/systemone-client.js";
import { Failure, Notices } from "../notices.js";
import { call, token } from "../server.js";
import { Answers } from "./answers.js";
import { CodePanel } from "./code-panel.js";
import { type Draft, type DraftQuestion, EXAMPLE, inputOf, newQuestion, requestOf } from "./draft.js";
import { QuestionEditor } from "./question-editor.js";

interface Asked {
  draft: Draft;
  questions: Questions;
  tried: Tried;
  milliseconds: number;
}

/** Without the token it uses a wire route, as any caller may; that tells less about who answered. */
async function decide(request: DecisionRequest): Promise<Tried> {
  if (token()) return call("POST", "api/decide", request);
  return asPredicates({ id: "sayso" }, request, async (single) => {
    const body = await call<unknown>("POST", "v1/systemone", systemOneClient.writeRequest("sayso", single));
    const { model = "", answers, usage, warnings } = systemOneClient.readReply(body, single.questions);
    return modelResult(model, { answers, usage, warnings });
  });
}

function wholeRequest(draft: Draft): DecisionRequest | undefined {
  try {
    return requestOf(draft);
  } catch {
    return undefined;
  }
}

function footnote({ tried: { sources, usage }, milliseconds }: Asked): string {
  const models = new Set(Object.values(sources).map(({ model }) => model));
  const cost = usage.cost ? [`$${usage.cost.toPrecision(2)}`] : [];
  return [...models, `${grouped(Math.round(milliseconds))} ms`, ...cost].join(" · ");
}

export function TryTab(): JSX.Element {
  const [draft, setDraft] = useState(EXAMPLE);
  const [{ asked, error, busy }, setRun] = useState<{ asked?: Asked; error?: unknown; busy?: boolean }>({});
  const request = useMemo(() => wholeRequest(draft), [draft]);
  const edit = (change: (questions: DraftQuestion[]) => DraftQuestion[]): void =>
    setDraft((last) => ({ ...last, questions: change(last.questions) }));

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (busy) return;
    setRun({ asked, busy: true });
    try {
      const [sent, start] = [requestOf(draft), performance.now()];
      const tried = await decide(sent);
      setRun({ asked: { draft, questions: sent.questions, tried, milliseconds: performance.now() - start } });
    } catch (error) {
      setRun({ error });
    }
  }

  return (
    <div class="try">
      <form
        class="card"
        onSubmit={submit}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(event)}
      >
        <header>
          <h2>
            <label for="text">Text</label>
          </h2>
          {typeof inputOf(draft.text) !== "string" && <span class="quiet">sent as JSON</span>}
        </header>
        <textarea
          id="text"
          rows={4}
          dir="auto"
          placeholder="A message, a document, or a JSON object"
          value={draft.text}
          onInput={({ currentTarget: { value } }) => setDraft((last) => ({ ...last, text: value }))}
        />
        <h2>Questions</h2>
        {draft.questions.map((question) => (
          <QuestionEditor
            key={question.key}
            question={question}
            onChange={(change) =>
              edit((all) => all.map((one) => (one.key === question.key ? { ...one, ...change } : one)))
            }
            onRemove={() => edit((all) => all.filter((one) => one.key !== question.key))}
          />
        ))}
        <footer>
          <button type="button" onClick={() => edit((all) => [...all, newQuestion(all)])}>
            Add a question
          </button>
          <button type="submit" class="primary" aria-busy={busy}>
            Ask <kbd>Ctrl ↵</kbd>
          </button>
        </footer>
      </form>
      <div class="stack">
        <section
          class={asked && (busy || asked.draft !== draft) ? "card answers stale" : "card answers"}
          aria-live="polite"
        >
          <header>
            <h2>Answers</h2>
            {asked && <span class="quiet">{footnote(asked)}</span>}
          </header>
          <Failure error={error} />
          {asked && <Notices kind="warning" messages={asked.tried.warnings} />}
          {asked && <Answers questions={asked.questions} tried={asked.tried} />}
          {!asked && error === undefined && (
            <p class="placeholder">
              {busy
                ? "Asking. The embedded model's first answer is slower, since it has to load."
                : "Press Ask to see how likely the model finds each answer."}
            </p>
          )}
        </section>
        <CodePanel request={request} />
      </div>
    </div>
  );
}
