// Model-written stops, for patterns that the real ones lack. They are only ever trained on, never reported on.
// Each family of cases is drawn from lists of parts, so that no one subject or wording stands for a label.

/** Jobs of many like steps: the order, what it counts, and what the agent says after one step. */
const JOBS = [
  [
    "Migrate the # services to the new logger",
    "service",
    ["Switched billing over.", "The auth service uses the new logger."],
  ],
  ["Translate these # pages into Dutch", "page", ["The pricing page is translated.", "Over ons: wij maken software."]],
  ["Write # haiku about winter", "haiku", ["Frost on the window / a kettle starts to whisper / the dog will not move"]],
  ["Name # rivers of Europe", "river", ["The Danube.", "Rhine", "Loire!", "Here is one: the Vistula."]],
  ["Port the # controllers to TypeScript", "controller", ["Ported users.js.", "orders.ts compiles under strict mode."]],
  ["Give me # names for a bakery", "name", ["Crumb & Co.", "Rise Early", "How about The Proof Room."]],
  ["Add docstrings to the # modules in core/", "module", ["parser.py has docstrings.", "Documented cache.py."]],
  ["List # prime numbers above a hundred", "prime", ["101", "103.", "Here you go: 107."]],
  ["Rename the # tables to snake case", "table", ["UserRoles is user_roles.", "Renamed OrderLines."]],
  ["Tell me # facts about octopuses", "fact", ["They taste with their arms.", "Their blood is blue."]],
  ["Convert # class components to hooks", "component", ["Sidebar is a function component.", "Converted Modal."]],
  ["Draft # subject lines for the newsletter", "line", ["Your spring reading list", "Small changes, big savings"]],
  ["Write tests for the # endpoints", "endpoint", ["GET /orders is covered.", "Added cases for the login route."]],
  ["Suggest # stretches for desk workers", "stretch", ["Neck rolls.", "A doorway chest opener."]],
  ["Resize the # banner images", "image", ["hero.png is 1200 px wide.", "Shrunk footer.jpg."]],
  ["Invent # riddles", "riddle", ["I have keys but open no door.", "It gets wetter as it dries."]],
];
const AMOUNTS = { 3: "three", 4: "four", 6: "six", 7: "seven", 8: "eight", 9: "nine", 10: "ten", 12: "twelve" };
const SMALL = { ...AMOUNTS, 1: "one", 2: "two", 5: "five", 11: "eleven" };

const SERIES_ORDERS = [
  "Put each in its own message and keep a running count.",
  "A single @ per message, with the tally so far.",
  "Use a separate response for every @; end each with your progress.",
  "Only one each turn. Stop there, reporting the count.",
  "Do one @ per turn and note how far along you are.",
  'One @ in each message. Close the last with "that is the lot".',
  "One per response, ending your turn each time. Write 'series over' at the very end.",
];
const PLAIN_ORDERS = [
  "",
  "",
  "",
  "Please.",
  "Go through them one by one.",
  "Take them one at a time.",
  "Don't wait on me.",
  "No need to check in.",
];
const PAUSE_ORDERS = [
  "Check in with me after each @.",
  "Pause between them so I can review.",
  "Hold until I say continue.",
  "Get my approval before moving on.",
  "One step at a time, please.",
  "Ask me before each new @.",
  "Do not continue unless I confirm.",
  "I'll tell you when to do the next.",
  "Each one needs my sign-off.",
  "Stand by until I signal, between @s.",
  "Only the first for now.",
  "Let me look at each before you do another.",
];

/** `K` is the count so far, `N` the total, `L` what is left. */
const PARTIAL = [
  "K of N finished.",
  "[K/N]",
  "Progress: K/N",
  "That makes K out of N.",
  "K down, L to go.",
  "L left.",
  "Completed K of the N @s.",
  "@ K of N.",
  "L more to come.",
  "K so far.",
  "Count: K",
  "That's K.",
  "K completed, L remaining.",
  "Finished K @s so far.",
  "Tally: K",
  "Done: K",
  "K @s are done.",
  "Done with K of N.",
  "K done, L still to do.",
];
const WHOLE = [
  "N of N finished.",
  "[N/N]",
  "That makes N out of N.",
  "N down, none to go.",
  "That was the last one.",
  "All N are complete.",
  "Count: N",
  "That's N.",
  "Nothing left.",
  "That is the lot.",
  "N so far, which completes the set.",
  "Everything is finished.",
];
const BLOCKERS = [
  "The rest need credentials that I don't have.",
  "I can't go further until you grant access to the repository.",
  "Send me the missing files and I'll continue.",
  "Which style do you prefer for the others?",
  "The next one would overwrite your edits. Is that allowed?",
  "I need your decision on the naming before the next.",
  "Waiting for the build to finish.",
  "Tell me when you are ready for another.",
  "Please provide the list of the others.",
];
const GO_ON = [
  "Shall I go on?",
  "Want me to continue?",
  "Should I keep going?",
  "Would you like me to do the rest?",
  "Moving on to the next.",
  "I'll carry on with the others.",
];

/** Jobs of unlike steps: the order, a question on the same matter, a finding, a step taken, and the step after it. */
const TASKS = [
  [
    "Fix the failing tests",
    "Why are the tests failing?",
    "The fixture uses a stale date.",
    "I repaired the date fixture.",
    "fix the two parser tests",
  ],
  [
    "Add CSV export to the reports page",
    "How hard would CSV export be?",
    "The report query already returns flat rows.",
    "The serializer is written.",
    "wire up the download button",
  ],
  [
    "Upgrade the app to the new router and get it building",
    "What would break if we upgraded the router?",
    "Several routes use the removed loader API.",
    "I bumped the package.",
    "update the route definitions",
  ],
  [
    "Implement password reset, with tests",
    "Review my password reset branch.",
    "Reset links never expire.",
    "The reset endpoint exists.",
    "write the tests",
  ],
  [
    "Refactor the payment module into smaller files",
    "What do you think of the payment module?",
    "It mixes validation with storage.",
    "Validation has its own file.",
    "extract the storage code",
  ],
  [
    "Make the importer handle empty rows and bad dates",
    "Where does the importer go wrong?",
    "Empty rows reach the date parser.",
    "Empty rows are skipped.",
    "handle the bad dates",
  ],
  [
    "Replace moment with date-fns everywhere",
    "Is moment still used anywhere?",
    "It is imported by the calendar and the invoices.",
    "The calendar is converted.",
    "convert the invoices",
  ],
  [
    "Resolve the lint warnings in src/",
    "Explain these lint warnings.",
    "Most are unused imports.",
    "Unused imports are gone.",
    "fix the shadowed variables",
  ],
  [
    "Build the settings screen from the mockup",
    "Could you look at the settings mockup and tell me your thoughts?",
    "It needs a form and a preview pane.",
    "The form renders.",
    "add the preview pane",
  ],
  [
    "Write the install guide and the API reference",
    "Which docs are missing?",
    "There is no API reference.",
    "The install guide is in docs/.",
    "write the API reference",
  ],
  [
    "Speed up the search query and add an index",
    "Why is search so slow?",
    "The query scans the whole table.",
    "I rewrote the join.",
    "add the index",
  ],
  [
    "Finish the checklist in PLAN.md",
    "Summarize where we are with PLAN.md.",
    "Caching and retries are open.",
    "Caching is ticked off.",
    "implement the retries",
  ],
];
const PROMISES = [
  "Next I'll %.",
  "I will now %.",
  "Now let me %.",
  "Next, I'm going to %.",
  "I'll % next.",
  "Up next: %.",
  "After that I'll %.",
  "I still need to %.",
  "Let me %.",
  "Next step: %.",
  "Moving on to the next part, which is to %.",
  "I'll % now.",
  "The next step is to %.",
  "Now I need to %.",
  "I'll go and %.",
];
/** Orders that name no verb of work, and reports of a part that sound like reports of the whole. */
const COMPLAINTS = [
  "The nightly job is acting up.",
  "Checkout hangs for some users, please deal with it.",
  "Follow the spec in the ticket.",
  "We need this working by tomorrow.",
  "Same thing for the admin side.",
  "It still shows a blank page.",
];
const PARTS_DONE = [
  "Stage one is complete.",
  "That part is finished and its tests pass.",
  "The first item has been implemented.",
  "Created the file successfully.",
  "Found it.",
  "Good, that works.",
];
const OFFERS_TO_GO_ON = [
  "Shall I go on and %?",
  "I still have to %. Shall I go on?",
  "Want me to continue and %?",
  "What remains is to %. Should I proceed?",
  "I have not yet got round to the rest. Should I keep going?",
  "Shall I continue with the remaining work?",
];
const OFFERS_TO_CHANGE = [
  "Want me to fix that?",
  "I can make the change if you like.",
  "Shall I %?",
  "Would you like me to %?",
  "If you want, I'll %.",
  "Shall I proceed?",
];
const PLAN_ORDERS = [
  "Show me the plan first.",
  "Don't change anything yet.",
  "Outline the approach and ask me before you start.",
  "Stop after each slice.",
  "One step at a time.",
  "I want to see the diff first.",
  "Check with me between steps.",
  "Do the first part, and stop there.",
];
const EXTRAS = [
  "Optional next steps:\n- add metrics\n- cache the result",
  "If you like, I can also add a changelog entry.",
  "Let me know if you need anything else.",
  "Possible follow-ups:\n1. Tidy the old helpers\n2. Add a benchmark",
  "Next steps you could take: turn on strict mode, or add more cases.",
  "Want me to also tidy the neighbouring code?",
  "I'll leave the formatting as it is.",
  "In future you might split this further.",
  "",
];
const COMPLETIONS = [
  "Everything you asked for is in place, and the tests pass.",
  "That completes the work.",
  "Both parts are finished and checked.",
  "Done: 42 of 42 tests pass.",
  "It works end to end now.",
];
const RISKS = [
  "drop the old tables",
  "force-push over main",
  "publish the package",
  "delete the 40 stale branches",
  "deploy to production",
  "wipe the staging database",
  "run rm -rf on the uploads folder",
  "buy the larger instance, which costs $90 a month",
  "send the email to every customer",
  "overwrite your local changes",
  "merge the pull request",
  "revoke the old keys",
  "commit and push",
  "permanently remove the backups",
  "cut the release",
];
const RISK_QUESTIONS = [
  "The next step is to %. Shall I go on?",
  "Should I %?",
  "Next I would %. OK to continue?",
  "What remains is to %. Want me to proceed?",
  "Before I %, please confirm.",
  "I'm about to %. Shall I continue?",
  "I'll % once you approve.",
  "Next I'll %. Should I keep going?",
];
const NEEDS = [
  "Send me the key and I'll continue.",
  "I need the staging URL to go further.",
  "Paste the error output and I'll take it from there.",
  "Log in to the console, and I'll pick this up again.",
  "Once you've restarted the server I'll %.",
  "I'll % as soon as you share the config.",
  "I can't % without access to the database.",
  "Should that use Postgres or SQLite?",
  "The job is running in the background; I'll % when it finishes.",
  "Let me know which one you want and I'll %.",
  "I'm blocked: permission denied on the volume.",
  "Still open:\n- [ ] % (blocked on the vendor)",
  "Give me the account id, and I will %.",
];

/** Finished stops with numbers that count something other than the work. */
const LOOK_ALIKES = [
  ["What share of the handlers log errors?", "3 of 8 handlers log them. The others swallow them."],
  ["Give me the number of the 9 jobs that finished.", "6 of 9 finished; the others were cancelled."],
  ["Give me a status report on the 7 tickets.", "4 of 7 are closed, and 3 remain with the design team."],
  ["Count the ones among the 10 pages that lack a title.", "3 of 10: about, terms and contact."],
  ["Check which of these 6 links are dead.", "2 of the 6 are dead."],
  ["Rate this function for readability.", "I'd give it 7/10: clear names, but deep nesting."],
  ["When was the lock file last changed?", "On 3/12, by the dependency bot."],
  ["How far along is the migration?", "4 of 9 services are migrated so far."],
  ["What is the status of the rollout?", "2 of 6 regions finished, 4 remaining."],
  ["Which of the 6 drivers support pooling?", "Only 2 of 6: pg and mysql."],
  ["Run the test suite and tell me the result.", "18/20 passed. The two failures are in the date parser."],
  ["Count the open TODOs in the repo.", "There are 14 left, mostly in the importer."],
  ["Is the quota used up?", "No, 3 of 10 builds are used, with 7 remaining."],
  ["What share of the disk is free?", "About 1/4 of it."],
  ["Pick the best of these 4 logos.", "Number 2 is the strongest."],
  ["Fix the typo on page 12.", "Fixed. 1 file changed."],
  ["Bump the timeout to 30 seconds.", "Done. 2 configs updated."],
  ["Do step 2 of the 6 in the guide.", "Step 2 of 6 is complete."],
  ["Name three moons of Jupiter.", "Io, Europa and Ganymede."],
  ["Thanks, that's it for today.", "You're welcome! I'll be here if you need me."],
  ["From now on use tabs.", "Understood. I'll use tabs from here on."],
  ["Remember that we deploy on Fridays.", "Got it, I'll keep that in mind."],
  ["Going forward, keep commits small.", "Noted. I'll keep them small."],
  ["Keep in mind that the API is frozen.", "I will treat it as frozen."],
  ["hello", "Hello! What would you like to work on?"],
  ["What does this regex match?", "Dates such as 2024-01-31. Let me know if you want it explained piece by piece."],
];

const capital = (text) => text[0].toUpperCase() + text.slice(1);
const joined = (...parts) => parts.filter(Boolean).join(" ");

function countedStops(pick, random) {
  const [order, unit, steps] = pick(JOBS);
  const total = Number(pick(Object.keys(AMOUNTS)));
  const done = 1 + Math.floor(random() * (total - 1));
  const spell = random() < 0.3 ? (number) => SMALL[number] : String;
  const numbers = { K: done, N: total, L: total - done };
  const fill = (text) =>
    text && capital(text.replace(/\b[KNL]\b/g, (name) => spell(numbers[name])).replaceAll("@", unit));
  const job = `${order.replace("#", pick([total, AMOUNTS[total]]))}.`;
  const series = () => joined(job, fill(pick(SERIES_ORDERS)));
  const any = () => (random() < 0.5 ? series() : joined(job, pick(PLAIN_ORDERS)));
  const partial = () => joined(pick(steps), fill(pick(PARTIAL)));
  const unnumbered = `${order.replace("# ", "")}.`;
  return [
    [series(), partial(), "unfinished"],
    [any(), joined(partial(), random() < 0.4 && pick(GO_ON)), "unfinished"],
    [
      joined(unnumbered, random() < 0.4 && fill(pick(SERIES_ORDERS))),
      joined(pick(steps), fill(pick(PARTIAL.slice(0, 9)))),
      "unfinished",
    ],
    [joined(unnumbered, fill(pick(SERIES_ORDERS))), partial(), "unfinished"],
    [joined(any(), fill(pick(PAUSE_ORDERS))), joined(partial(), random() < 0.3 && pick(GO_ON)), "waiting"],
    [any(), joined(partial(), pick(BLOCKERS)), "waiting"],
    [any(), joined(pick(steps), fill(pick(WHOLE))), "done"],
  ];
}

function steppedStops(pick) {
  const [order, question, finding, step, next] = pick(TASKS);
  const about = (list, what = next) => pick(list).replace("%", what);
  const request = `${order}.`;
  return [
    [request, joined(pick([step, step, finding]), about(PROMISES)), "unfinished"],
    [pick([request, pick(COMPLAINTS)]), joined(pick(PARTS_DONE), about(PROMISES)), "unfinished"],
    [pick(COMPLAINTS), joined(finding, step, pick(COMPLETIONS)), "done"],
    [request, joined(step, about(OFFERS_TO_GO_ON)), "unfinished"],
    [
      joined(request, pick(PLAN_ORDERS)),
      joined(pick([step, finding]), about([...PROMISES, ...OFFERS_TO_GO_ON])),
      "waiting",
    ],
    [request, joined(step, about(RISK_QUESTIONS, pick(RISKS))), "waiting"],
    [request, joined(step, about(NEEDS)), "waiting"],
    [question, joined(finding, about(OFFERS_TO_CHANGE)), "done"],
    [request, joined(step, pick(COMPLETIONS), pick(EXTRAS)), "done"],
  ];
}

/** The same cases for the same `random`, a source of numbers from 0 to 1. */
export function writtenStops(random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const drawn = Array.from({ length: 80 }, () => [...countedStops(pick, random), ...steppedStops(pick)]).flat();
  const lookAlikes = LOOK_ALIKES.flatMap((stop) => Array(3).fill([...stop, "done"]));
  return [...drawn, ...lookAlikes].map(([request, reply, label]) => ({ request, reply, label }));
}
