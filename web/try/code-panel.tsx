import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { DecisionRequest } from "../../src/core/model.js";
import type { Setup } from "../../src/server/served-models.js";
import { Segments } from "../segments.js";
import { call, token } from "../server.js";
import { CODE } from "./code.js";

type Language = keyof typeof CODE;

// Object.keys forgets which keys an object has.
const LANGUAGES = (Object.keys(CODE) as Language[]).map((name) => [name, name] as const);

export function CodePanel({ request }: { request: DecisionRequest | undefined }): JSX.Element {
  const [language, setLanguage] = useState<Language>("TypeScript");
  const [copied, setCopied] = useState<string>();
  const listing = useRef<HTMLPreElement>(null);
  const [setup, setSetup] = useState<Setup>({});
  const code = request && CODE[language](request, { page: location.href, setup });

  useEffect(() => {
    // If this fails, so does asking, which says why.
    if (token()) call<Setup>("GET", "api/setup").then(setSetup, () => {});
  }, []);

  async function copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      // Browsers keep the clipboard from a page that came over plain HTTP from another machine.
      if (listing.current) getSelection()?.selectAllChildren(listing.current);
    }
  }

  return (
    <section class="card code">
      <header>
        <Segments label="Language" choices={LANGUAGES} chosen={language} onChoose={setLanguage} />
        <button type="button" disabled={!code} onClick={() => code && copy(code)}>
          {code && copied === code ? "Copied" : "Copy"}
        </button>
      </header>
      {code ? <pre ref={listing}>{code}</pre> : <p class="quiet">Finish the questions to see their code.</p>}
    </section>
  );
}
