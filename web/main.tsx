import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { currentPlace, linkTo, type Place, TABS } from "./place.js";
import { FileTab } from "./review/file-tab.js";
import { ReviewTab } from "./review/review-tab.js";
import { takeTokenFromLink } from "./server.js";
import { SettingsTab } from "./settings/settings-tab.js";
import { TrustTab } from "./trust/trust-tab.js";
import { TryTab } from "./try/try-tab.js";

const TITLES = { try: "Try", review: "Review", trust: "Trust", settings: "Settings", file: "Review" };

function arrive(): Place {
  takeTokenFromLink();
  return currentPlace();
}

function Page(): JSX.Element {
  const [place, setPlace] = useState(arrive);
  const { tab, question } = place;
  useEffect(() => {
    const move = (): void => setPlace(arrive());
    addEventListener("hashchange", move);
    // The address may have changed between the first render and now.
    move();
    return () => removeEventListener("hashchange", move);
  }, []);
  useEffect(() => {
    document.title = `${TITLES[tab]} · sayso`;
  }, [tab]);

  return (
    <>
      <header class="top">
        <div>
          <span class="brand">
            <img src="assets/icon.svg" alt="" width="22" height="22" /> <span>sayso</span>
          </span>
          <nav>
            {(tab === "file" ? [tab] : TABS).map((name) => (
              <a key={name} href={linkTo({ tab: name, question })} aria-current={name === tab ? "page" : undefined}>
                {TITLES[name]}
              </a>
            ))}
          </nav>
        </div>
      </header>
      <main>
        {/* It stays mounted, so that a draft outlives a look at another tab. */}
        <div hidden={tab !== "try"}>
          <TryTab />
        </div>
        {tab === "review" && <ReviewTab place={place} />}
        {tab === "file" && <FileTab place={place} />}
        {tab === "trust" && <TrustTab place={place} />}
        {tab === "settings" && <SettingsTab />}
      </main>
    </>
  );
}

render(<Page />, document.body);
