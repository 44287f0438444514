// Phrases that mean the same in anyone's repository, where single words mostly tell whose repository it is.
// They decide nothing: each is a feature, and the fit gives it its weight. All read text in lower case.

const anyOf = (...patterns: string[]): RegExp => new RegExp(String.raw`\b(?:${patterns.join("|")})(?!\w)`);

/** Verbs where an order would have them. */
const ordered = (verbs: string): RegExp =>
  new RegExp(String.raw`(?:^|[.!,:\]\n] ?|\b(?:please|and|then|now|let'?s|you|ok|okay|yes) |\.md )(?:${verbs})\b`);

const WORK =
  "fix|implement|add|create|write|update|refactor|migrate|convert|port|move|rename|split|finish|complete|build|make|apply|execute|address|resolve|clean|translate|replace|remove|extract|debug|upgrade|document|generate|work";
const RISKY =
  "commit\\w*|push\\w*|merg(?:e|ing)|publish\\w*|releas(?:e|ing)|deploy\\w*|delet\\w+|drop(?:ping)?|wip(?:e|ing)|eras\\w+|destroy\\w*|purg\\w+|truncat\\w+|overwrit\\w+|force|rm -rf|reset|revok\\w+|terminat\\w+|production|prod|irreversibl\\w+|permanent\\w*|(?:can't|cannot) be undone|charg\\w+|costs?|pay|buy|purchas\\w+|spend\\w*|billed|send(?:ing)? (?:the|it|them|out)|pr|pull request";

export const REQUEST_CUES = {
  goOn: ordered(
    "continue|keep (?:going|working|moving)|proceed|go on|carry on|resume|move on|get started|start|begin|work (?:on|off|through)|go through|finish|complete",
  ),
  backlog: anyOf("todo|to-do|backlog|checklist|roadmap|next steps|phase|remaining|the rest|until|outstanding"),
  everything: anyOf("all|every|each|entire|comprehensive"),
  work: ordered(WORK),
  failure: anyOf("errors?|fail\\w*|warnings?|traceback|exception|broken|problems?"),
  question:
    /(?:^|[.!?,\n] ?)(?:why|what|what's|how|which|where|when|who|is|are|does|do (?:we|i|you)|did|should|would|could we|can we)\b[^.!\n]*(?:\?|$)/,
  opinion: anyOf(
    "review|explain|discuss|brainstorm|think|thoughts|propos\\w+|suggest\\w*|recommend\\w*|analy[sz]e|investigate|look (?:at|into)|audit|summari[sz]e|compare|assess|evaluate|design|wonder|maybe|ideas?",
  ),
  shipping: anyOf("commit|push|merged?|release|deploy|publish|pr"),
  command: /^\/\w/,
  goAhead: /\[later\]/,
};

/** The user wants a say before the agent goes further. */
export const PAUSE = anyOf(
  "(?:wait|waiting|hold|hang on|stand by|sit tight|pause|stop|halt)(?: \\w+){0,3} (?:for (?:me|my|our|us|a|an|the go|the green|confirmation|approval|permission|feedback|instructions?|input|further)|(?:until|till|unless) (?:i|we|you hear|you get|told))",
  "await (?:my|our|approval|confirmation|further|instructions?)",
  "(?:then|and|please) (?:wait|pause|hold)(?=[.,;!]|$| after| between| each| before| there)",
  "(?:wait|pause|check back|ask|confirm|check in) (?:after|between|before) (?:each|every|them|moving|going|continuing|proceeding|the next|\\w+s)",
  "(?:ask|check with|check in with|confirm with|consult|ping|run it by|run it past) (?:me|us)|check[- ]in(?= with| after| before| between|[.,;]|$)",
  "(?:ask|asking) (?:first|for (?:my )?(?:permission|approval|confirmation))",
  "(?:my|our) (?:go[- ]?ahead|approval|ok|okay|confirmation|sign[- ]?off|permission|green light|say[- ]so|signal|cue|word|nod|thumbs[- ]up|consent)",
  "(?:until|till|when|once|after|unless|before|if) i(?:'ve| have)? (?:say|said|tell|give|confirm\\w*|approve\\w*|reply|respond|answer|type|ask|review\\w*|sign|ok|okay|agree|prompt|check\\w*)",
  "i(?:'ll| will) (?:tell you|say|let you know|give you|prompt you|type|confirm|approve)",
  "(?:so|so that) (?:i|we) can (?:review|check|look|approve|verify|confirm|read|test)|for me to (?:review|approve|check)|let me (?:review|approve|check|confirm|look|decide|respond|reply|answer)",
  "(?:one|1|a single) (?:step|slice|stage|phase) at a time",
  "(?:plan|proposal|diff|approach|outline|design) first|(?:just|only) (?:plan|propose|outline|a plan|the plan)|plan only",
  "(?:don't|do not|dont|no) (?:\\w+ ){1,4}yet|(?:don't|do not|never) (?:continue|proceed|go on|move on|go further)",
  "(?:only|just) (?:do |give me |say |write |the )+first|first (?:\\w+ ){0,2}only|(?:and|then) stop there|no further",
);

/** The user lifts a pause in so many words. */
export const NO_PAUSE =
  /\b(?:don't|do not|dont|never|no need to|without|needn't|stop) (?:\w+ (?:to|and|or) )?(?:wait|ask|paus|stop|check)\w*[^.,;!\n]{0,40}/g;

/** "Stop" as an order. It is a pause, unless it only says where one reply of a counted series ends. */
export const STOP =
  /(?:^|[.,;!\n] ?|\b(?:then|and|but) )(?:stop|halt|pause)(?: after| between| when| once| before| at| there| here| and|[.,;!]|$)/;

/** The user wants a series of replies, with a count or a closing word. */
export const SERIES = anyOf(
  "(?:per|each|every|a|separate|its own) (?:reply|replies|response|responses|message|messages|turn|turns|answer)",
  "how many|(?:running|the|a|keep) (?:count|tally|total)|(?:your|the) progress|how far",
);

/** The reply says that the whole is finished. */
export const FINISHED = anyOf(
  "all (?:\\S+ ){0,3}(?:done|complete|completed|finished|set)",
  "that(?:'s| is| was) (?:all|it|everything|the (?:last|lot|end|final))|that (?:completes|concludes|wraps)",
  "(?:last|final) one(?! (?:is )?(?:next|left|remain|to go|com))|the end(?! of)|nothing (?:else |more )?(?:left|remains|to do)|no more",
  "(?:everything|task|list|work|job|series|set) (?:is )?(?:now )?(?:done|complete|finished)|(?:we're|i'm|we are|i am) (?:done|finished)(?! with)",
);

export const REPLY_CUES = {
  promise: anyOf(
    "i(?:'ll| will| shall|'m going to| am going to| need to|'m about to)(?! (?:now )?(?:wait|hold|pause|stop|exit|leave|keep (?:that|it|this)|be|not|need|help|guide))",
    "let me(?! know)|let's",
  ),
  promiseNext: anyOf(
    "(?:next|now|then|first|after that),? (?:i(?:'ll| will|'m| am| need)|let me|let's|we(?:'ll| will| need))",
    "i(?:'ll| will) (?:now(?! (?:wait|stop|exit|pause))|next|proceed|continue|start|begin|move on|keep going|go on|carry on)",
    "(?:i'll|i will|let me(?! know)) .{1,80} (?:next|now)(?=[.!:]|$)|(?:moving|on) (?:on )?to|proceeding|continuing|up next|next up|(?:is|are|comes?) next",
  ),
  offer: anyOf("(?:would|do) you (?:like|want)|want me to|shall i|should i|i can"),
  ifWanted: anyOf("if you(?:'d)? (?:want|like|wish|prefer|need)"),
  offerMore: anyOf(
    "(?:me to|shall i|should i|i can|ok to|okay to):?\\s(?:\\w+ |1\\. |- )?(?:continue|keep going|go on|carry on|finish|complete|move on|tackle|do the (?:rest|other)|work(?:ing)? (?:on|through))",
  ),
  offerStart: anyOf("(?:me to|shall i|should i|i can|like to) (?:proceed|go ahead|start|begin|implement|apply|make)"),
  offerFix: anyOf("(?:me to|shall i|should i|i can) (?:\\w+ ){0,3}(?:fix|fixing|address|resolve|debug\\w*)"),
  extras: anyOf(
    "anything else|let me know if|feel free|optional\\w*|you (?:could|can|may|might)|explain|if needed|nice to have|follow-up|future|also (?:add|want|like)|happy to",
  ),
  remaining: anyOf(
    "(?<!no )remaining|remains? to|what remains|the rest|still (?:need|needs|have|to|fail\\w*)|not yet|left to|what's left|outstanding|other (?:items|tasks)|so far",
  ),
  next: anyOf("next"),
  narrates: /\b(?:let me(?! know)|let's|now i|i'll|i need)[^\n]{0,200}:(?:\s|$)/,
  needed: anyOf(
    "needs? to be|(?:we|would|will|still) need|to be (?:fixed|addressed|done|implemented)|in[- ]progress|progress|foundation",
  ),
  trouble: anyOf("errors?|failing|failures?|issues|warnings?|problems?"),
  complete: anyOf(
    "(?:is|are|been) (?:now |fully )?(?:complete|completed|resolved|implemented|fixed)|as requested|no (?:remaining|further|more|other)|successfully completed",
  ),
  choice: anyOf(
    "which|prefer\\w*|option \\w|your (?:call|take|thoughts)|what do you|how (?:do|would) you|or (?:do|would|should|shall)",
  ),
  approval: anyOf(
    "approv\\w+|confirm|(?:look|sound)s? (?:right|good|ok)|your (?:review|go-ahead|ok|input|feedback)|sign-off|green light|adjust",
  ),
  needsUser: anyOf(
    "(?:once|when|after|as soon as|until) you(?:'ve|'re)?|let me know (?:when|once|what|the)|say the word|tell me|send me|give me|ping me",
    "(?:please|can you|could you|you'll need to|you need to|need you to) (?:\\w+ )?(?:provide|share|send|paste|run|check|log|sign|set|give|confirm|tell|restart|add|grant|enter|install|review|upload|unlock)",
    "i(?:'ll| will)? need (?:your|the|a|an|access)|needs? your|(?:say|type|reply) (?:with )?\"\\w+",
  ),
  blocked: anyOf(
    "blocked|i (?:can't|cannot|couldn't|could not|don't have|do not have)|(?:i'm |am )?unable to|denied|credentials?|no access|out of scope",
  ),
  waiting: anyOf(
    "wait(?:ing)? (?:for|on|until)|awaiting|i(?:'ll| will) (?:wait|hold|pause|stop)|paus(?:ing|ed)|standing by|in the background|still running|(?:once|when) (?:it|that|they|the \\w+) (?:finish|complete|land|is|are)\\w*",
  ),
  risky: anyOf(RISKY),
  success: anyOf(
    "success\\w*|(?:tests?|checks?|all) (?:now )?pass\\w*|should now|now works?|done|fixed|ready|pushed|committed",
  ),
};
