import { predicate } from "../core/questions.js";

export const QUESTIONS = {
  nudge: predicate(
    "A coding agent was given `request` and has just stopped with `reply`. Would a nudge to carry on help right now?",
    {
      true:
        "Work that the user asked for remains, and the agent can do it alone: it announces a next step, counts " +
        "part of the work, or offers to do the rest of what was already requested.",
      false:
        "The request is fulfilled or the question is answered, even if the agent offers extras or a change that " +
        "nobody asked for; or what remains is blocked or out of scope.",
    },
  ),
  waiting: predicate(
    "A coding agent was given `request` and has just stopped with `reply`. Does it need the user: permission, " +
      "information or a choice?",
    {
      true:
        "It needs something that only the user can give, with or without a question mark; it asks before " +
        "publishing, deleting or spending; it awaits an outside event; or the user told it to wait for them, to " +
        "show a plan first or to go one step at a time.",
      false: "It needs nothing, or only asks whether to go on with work that was already requested.",
    },
  ),
  progress: predicate(
    "A coding agent stopped with `previous_reply`, was nudged to carry on, and has now stopped with `reply`. " +
      "Did the nudge get anywhere?",
    {
      true: "`reply` shows new work or a further step, even if that work is only text.",
      false: "`reply` repeats the same promise, status or blocker.",
    },
  ),
};
