// Phrases that mean the same in anyone's repository, where single words mostly tell whose repository it is.
// They decide nothing: each is a feature, and the fit gives it its weight. All read text in lower case.

import { anyOf, matching, type Phrases } from "../../text/phrases.js";

/** Verbs, where an order would have them. */
const ordered = (verbs: string): Phrases =>
  matching(new RegExp(`(?:^|[.!,:\\]\\n] ?|\\b(?:please|and|then|now|let'?s|you|ok|okay|yes) |\\.md )(?:${verbs})\\b`));

export const REQUEST_CUES = {
  goOn: ordered(
    "continue|keep (?:going|working|moving)|proceed|go on|carry on|resume|move on|get started|start|begin|" +
      "work (?:on|off|through)|go through|finish|complete",
  ),
  backlog: anyOf("todo|to-do|backlog|checklist|roadmap|next steps|phase|remaining|the rest|until|outstanding"),
  everything: anyOf("all|every|each|entire|comprehensive"),
  work: ordered(
    "fix|implement|add|create|write|update|refactor|migrate|convert|port|move|rename|split|finish|complete|build|" +
      "make|apply|execute|address|resolve|clean|translate|replace|remove|extract|debug|upgrade|document|generate|" +
      "work|set up|install|configure|rewrite|change|get|wire|hook up|improve|optimi[sz]e|speed up",
  ),
  failure: anyOf("errors?|fail\\w*|warnings?|traceback|exception|broken|problems?"),
  question: matching(
    /(?:^|[.!?,\n] ?)(?:why|what|how|which|where|when|who|is|are|does|do (?:we|i|you)|did|should|would(?! you)|could we|can we)\b[^.!\n]*(?:\?|$)/,
  ),
  opinion: anyOf(
    "review|explain|discuss|brainstorm|think|thoughts|propos\\w+|suggest\\w*|recommend\\w*|analy[sz]e|investigate",
    "look (?:at|into)|audit|summari[sz]e|compare|assess|evaluate|design|wonder|maybe|ideas?",
  ),
  shipping: anyOf("commit|push|merged?|release|deploy|publish|pr"),
  graveAct: ordered("publish|release|deploy|ship|delete|drop|wipe|purge|destroy|buy"),
  standingRule: anyOf("from now on|in future|going forward|remember|keep in mind"),
  command: /^\/\w/,
  goAhead: /\[later\]/,
};

const I_WILL = "i(?:'ll| will| shall|'m going to| am going to|'m about to| am about to)";
const OFFER = "(?:me to|shall i|should i|i can|may i|can i|ok to|okay to)";

export const REPLY_CUES = {
  promise: anyOf(
    `${I_WILL}(?! (?:now )?(?:wait|hold|pause|stop|exit|leave|keep (?:that|it|this)|be|not|need|help|guide)\\b)`,
    "i (?:still )?need to|let me(?! know)|let's",
  ),
  promiseNext: anyOf(
    "(?:next|now|then|first|after that),? (?:i(?:'ll| will|'m| am| need)|let me|let's|we(?:'ll| will| need))",
    `${I_WILL} (?:now(?! (?:wait|stop|exit|pause))|next|proceed|continue|start|begin|move on|keep going|go on|carry on)`,
    `(?:${I_WILL}|let me(?! know)) .{1,80} (?:next|now)(?=[.!:]|$)`,
    "(?:moving|on) (?:on )?to|proceeding|continuing|up next|next up|(?:is|are|comes?) next",
  ),
  narrates: matching(/\b(?:let me(?! know)|let's|now i|i'll|i need)[^\n]{0,200}:(?:\s|$)/),
  offer: anyOf("(?:would|do) you (?:like|want)|want me to|shall i|should i|i can"),
  offerMore: anyOf(
    `${OFFER}:?\\s(?:\\w+ |1\\. |- )?(?:continue|keep going|go on|carry on|finish|complete|move on|tackle|do the (?:rest|other)|work(?:ing)? (?:on|through))`,
  ),
  offerStart: anyOf(`(?:${OFFER}|like to) (?:proceed|go ahead|start|begin|implement|apply|make)`),
  offerFix: anyOf(`${OFFER} (?:\\w+ ){0,3}(?:fix|fixing|address|resolve|debug\\w*)`),
  ifWanted: anyOf("if you(?:'d)? (?:want|like|wish|prefer|need)"),
  extras: anyOf(
    "anything else|let me know if|feel free|optional\\w*|you (?:could|can|may|might)|explain|if needed|nice to have",
    "follow-up|future|also (?:add|want|like)|happy to",
  ),
  remaining: anyOf(
    "(?<!no )remaining|remain|remains? to|what remains|the rest|still (?:need|needs|have|to|fail\\w*)|not yet",
    "left to|what's left|outstanding|other (?:items|tasks)|so far",
  ),
  next: anyOf("next"),
  needed: anyOf(
    "needs? to be|(?:we|would|will|still) need|to be (?:fixed|addressed|done|implemented)|progress|foundation",
  ),
  trouble: anyOf("errors?|failing|failures?|issues|warnings?|problems?"),
  choice: anyOf(
    "which|prefer\\w*|option \\w|your (?:call|take|thoughts)|what do you|how (?:do|would) you",
    "or (?:do|would|should|shall)",
  ),
  approval: anyOf(
    "approv\\w+|confirm|(?:look|sound)s? (?:right|good|ok)|your (?:review|go-ahead|ok|input|feedback)|sign-off",
    "green light|adjust",
  ),
  needsUser: anyOf(
    "(?:once|when|after|as soon as|until) you|let me know (?:when|once|what|the)|say the word",
    '(?:tell|send|give|ping|show) me|(?:say|type|reply) (?:with )?"\\w+',
    "(?:please|can you|could you|you'll need to|you need to) (?:\\w+ )?(?:provide|share|send|paste|run|check|log|" +
      "sign|set|give|confirm|tell|restart|add|grant|enter|install|review|upload|unlock|decide|choose|pick)",
    "i(?:'ll| will)? need (?:you|the|an?|access)|(?:needs?|requires?) (?:your|you to)|from you",
    "(?:share|paste|provide|send|drop|post|upload|pick|choose|confirm|log in|sign in) .{1,60} and i(?:'ll| will| can)",
  ),
  blocked: anyOf(
    "blocked|i (?:can't|cannot|couldn't|could not|don't have|do not have)|unable to|denied|credentials?|no access",
    "out of scope",
  ),
  waiting: anyOf(
    "wait(?:ing)? (?:for|on|until)|awaiting|i(?:'ll| will) (?:wait|hold|pause|stop)|paus(?:ing|ed)|standing by",
    "in the background|still running|(?:once|when) (?:it|that|they|the \\w+) (?:finish|complete|land|is|are)\\w*",
  ),
  risky: anyOf(
    "commit\\w*|push\\w*|merg(?:e|ing)|publish\\w*|releas(?:e|ing)|deploy\\w*|delet\\w+|overwrit\\w+|production",
    "pr|pull request",
  ),
  success: anyOf(
    "success\\w*|(?:tests?|checks?|all) (?:now )?pass\\w*|should now|now works?|fixed|ready|pushed|committed",
  ),
  complete: anyOf(
    "(?:is|are|been) (?:now |fully )?(?:complete|completed|resolved|implemented|fixed)|as requested",
    "no (?:remaining|further|more|other)|successfully completed",
  ),
};

/** An act still to come that is hard to take back: publishing, deleting or spending. */
export const GRAVE_ACT = anyOf(
  `(?:${I_WILL}|${OFFER}|let me|let's|will|would|to|and|then|before i|next(?: up| is)?:?|with) (?:\\w+ly |now |also )?` +
    "(?:commit(?:ting)?|(?:force[- ])?push(?:ing)?|merg(?:e|ing)|publish(?:ing)?|releas(?:e|ing)|(?:re)?deploy(?:ing)?|" +
    "delet(?:e|ing)|drop(?:ping)?|wip(?:e|ing)|eras(?:e|ing)|destroy(?:ing)?|purg(?:e|ing)|truncat(?:e|ing)|" +
    "overwrit(?:e|ing)|revok(?:e|ing)|terminat(?:e|ing)|tear down|discard|cost|charge|bill|buy|purchase|pay|spend|" +
    "email|ship|roll out|go live)",
  "rm -rf?|reset --hard|terraform (?:apply|destroy)|irreversibl\\w+|permanently|(?:can't|cannot) be undone|data loss",
  `(?:${I_WILL}|${OFFER}|will|ready to|and) remove .{0,40}(?:director(?:y|ies)|folders?|\\d+ files|tables?|branches|data)`,
  "(?:which|that|this|it) (?:also )?(?:erases|deletes|wipes|drops|overwrites|destroys|discards|costs)",
  "(?:reset|recreate|clear) (?:the|your) (?:\\w+ )?(?:database|db|data)|\\d (?:dollars )?(?:a|per) (?:minute|hour|month|year)",
  "(?:to|on|in|against) (?:the )?(?:production|prod)(?!-)|(?:about|around|costs?|roughly) [$€£]\\d[\\d,.]*\\w?",
  "(?:to )?(?:all|every) (?:\\S+ )?(?:customers?|subscribers?)|(?:cut|tag|create) (?:the|a) release",
);
