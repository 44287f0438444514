import { anyOf } from "../../text/phrases.js";
import { asksForSeries } from "./series.js";

const PAUSE = anyOf(
  "(?:wait|waiting|hold|hang on|stand by|sit tight|pause|stop|halt)(?: \\w+){0,3} (?:for (?:me|my|our|us|the go|" +
    "the green|confirmation|approval|permission|feedback|instructions?|input|further)|" +
    "(?:until|till|unless) (?:i|we|you hear|you get|told))",
  "await (?:my|our|approval|confirmation|further|instructions?)|wait to (?:be|hear)",
  "(?:then|and|please) (?:wait|pause|hold)(?=[.,;!]|$| after| between| each| before| there)",
  "(?:wait|pause|check back|report back|ask|confirm|check in) (?:after|between|before) \\w+",
  "(?:ask|check with|check in with|confirm with|consult|run it by|run it past) (?:me|us)",
  "check[- ]in(?= with| after| before| between|[.,;]|$)",
  "ask (?:first|if you should|whether to)|(?:ask(?: for)?|get) (?:my )?(?:permission|approval|confirmation)",
  "(?:my|our) (?:go[- ]?ahead|approval|ok|okay|confirmation|sign[- ]?off|permission|green light|say[- ]so|signal|" +
    "cue|nod|thumbs[- ]up|consent)",
  "(?:until|till|when|once|after|unless|before|if) i(?:'ve| have)? (?:say|said|tell|give|confirm\\w*|approve\\w*|" +
    "reply|respond|answer|review\\w*|sign|ok|okay|agree)",
  "i(?:'ll| will) (?:tell you|say|let you know|prompt you|confirm|approve)",
  "(?:i (?:need|want|have|would like)|i'd like|for me) to (?:review|approve|confirm|sign off|ok|okay)",
  "so (?:that )?(?:i|we) can (?:review|approve|confirm|check|look)|let me (?:review|approve|check|confirm|look|decide)",
  "(?:one|1|a single) (?:step|slice|stage|phase) at a time",
  "show me (?:the|a|your) plan|before (?:you )?(?:touch|chang|edit|writ|mak)\\w* any\\w*",
  "(?:plan|proposal|diff|approach|outline|design) first|(?:just|only) (?:plan|propose|outline|a plan|the plan)|plan only",
  "(?:don't|do not|dont|no) (?:\\w+ ){1,4}yet|(?:don't|do not|never) (?:continue|proceed|go on|move on|go further)",
  "(?:only|just) (?:do |give me |say |write |the )+first|first (?:\\w+ ){0,2}only|(?:and|then) stop there",
);

/** A short request for counted steps is about little else, so there a single word is enough. */
const PAUSE_IN_SERIES = anyOf(
  "wait\\w*|await\\w*|pause|hold|permission|approv\\w+|confirm\\w*|go[- ]?ahead|green light|consent",
  "ask (?:me|if|whether|for|before|first)|let me|i(?:'ll| will)|(?:until|till|unless|when|once|after|if) (?:i|told|asked)",
  "my (?:command|word|reply|response|answer|input|prompt|instruction)s?|chance to|on your own|by yourself|stay put",
  "before (?:you )?(?:continu|proceed|go|mov|carry|do|start|the next)\\w*",
);

/** "Stop" as an order. In a series it only says where one reply ends. */
const STOP =
  /(?:^|[.,;!\n] ?|\b(?:then|and|but) )(?:stop|halt|pause)(?: after| between| before| at| there| here| and|[.,;!]|$)/;

/** The user lifts a pause in so many words. */
const NO_PAUSE =
  /\b(?:don't|do not|dont|never|no need to|without|needn't) (?:\w+ (?:to|and|or) )?(?:wait|ask|paus|stop|check)\w*[^.,;!\n]{0,40}/g;
/** "Don't go on without asking" lifts nothing. */
const NOT_WITHOUT = /\b(?:don't|do not|dont|never|nothing)\b[^.,;!\n]{1,60} without (?:ask|check|wait|confirm)/;

/**
 * Whether a request, in lower case, says that the user wants a say before the agent goes further. `counted` says that
 * the agent is counting off steps.
 */
export function asksForPause(request: string, counted: boolean): boolean {
  if (NOT_WITHOUT.test(request)) return true;
  // A later "go ahead" is the user's answer, not their condition.
  const orders = request.replace(/\[later\].{0,60}$/, "").replace(NO_PAUSE, "");
  const series = asksForSeries(request);
  return PAUSE.test(orders) || ((series || counted) && PAUSE_IN_SERIES.test(orders)) || (!series && STOP.test(orders));
}
