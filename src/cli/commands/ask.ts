import { type Command, Option } from "commander";
import { ask, checkRequest, withoutRefusals } from "../../core/ask.js";
import { checkQuestion } from "../../core/check-questions.js";
import { InvalidRequestError, RefusalError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import type { DecisionResult } from "../../core/model.js";
import { choice, predicate, type Question, type Questions, score, tags } from "../../core/questions.js";
import { quote } from "../../core/suggest.js";
import { isOverBytes } from "../../core/utf8.js";
import { learnedFileOf, questionsIn } from "../../resolve/learned-defaults.js";
import { resolveModel } from "../../resolve/resolve-model.js";
import { parseJson } from "../../text/parse-json.js";
import { budgetOf, type CostFlags, withCostFlags } from "../flags/cost.js";
import { type ModelFlags, repeated, withModelFlags } from "../flags/values.js";
import { readText } from "../read-text.js";
import { answerBars } from "../render/answer-bars.js";
import { print, printJson, warn } from "../render/output.js";

interface Flags extends ModelFlags, CostFlags {
  text?: string;
  file?: string;
  encoding?: string;
  jsonInput?: boolean;
  option?: string[];
  level?: string[];
  tag?: string[];
  catchAll?: string;
  questions?: string;
  json?: boolean;
}

function optionsFrom(flags: readonly string[], what: "option" | "tag"): Record<string, string | null> {
  const options = new Map<string, string | null>();
  for (const flag of flags) {
    const [name = "", ...description] = flag.split("=");
    if (options.has(name.trim())) {
      throw new InvalidRequestError(`--${what} ${quote(name)} is given twice\nGive each ${what} a name of its own.`);
    }
    options.set(name.trim(), description.join("=").trim() || null);
  }
  return Object.fromEntries(options);
}

function questionFrom(instructions: string, { option, level, tag, catchAll }: Flags): Question {
  if (option) return choice(instructions, optionsFrom(option, "option"), { catchAll });
  if (catchAll !== undefined)
    throw new InvalidRequestError("--catch-all names an option\nAdd the options with --option.");
  if (tag) return tags(instructions, optionsFrom(tag, "tag"));
  return level ? score(instructions, level) : predicate(instructions);
}

async function questionsFrom(instructions: string | undefined, flags: Flags): Promise<Questions> {
  if (instructions !== undefined && flags.questions === undefined) {
    const answer = questionFrom(instructions, flags);
    checkQuestion(answer, "question");
    return { answer };
  }
  if (instructions === undefined && flags.questions !== undefined) {
    const { readQuestions } = await import("../../tables/questions-file.js");
    return readQuestions(flags.questions);
  }
  const isBare = (instructions ?? flags.option ?? flags.level ?? flags.tag ?? flags.catchAll) === undefined;
  const learned = isBare && (await learnedFileOf(flags.model));
  if (learned) return questionsIn(learned);
  throw new InvalidRequestError('give one question, or else --questions FILE\nsayso ask "Is it urgent?" --text "…"');
}

async function inputFrom({ text: given, file, encoding, jsonInput }: Flags): Promise<unknown> {
  const text = given ?? (await readText(file, encoding));
  // What is over the limit was cut, and is refused for its size.
  if (!jsonInput || isOverBytes(text, LIMITS.inputBytes)) return text;
  const json = parseJson(text);
  if (json !== undefined) return json;
  throw new InvalidRequestError("the input is not JSON\nCheck its quotes and brackets, or leave --json-input out.");
}

async function run(instructions: string | undefined, flags: Flags): Promise<void> {
  const questions = await questionsFrom(instructions, flags);
  const input = await inputFrom(flags);
  const show = (result: DecisionResult): void => {
    for (const warning of result.warnings) warn(warning);
    if (flags.json) printJson(result);
    else if (Object.keys(result.answers).length > 0) print(answerBars(questions, result));
  };
  try {
    const request = checkRequest({ input, questions });
    const model = await resolveModel({ ...flags, budget: budgetOf(flags) });
    const { truncate, verbatim } = flags;
    show(withoutRefusals(await ask(model, request, { truncate, verbatim, origin: "cli" })));
  } catch (error) {
    if (error instanceof RefusalError) show(error.result);
    throw error;
  }
}

export function define(command: Command): void {
  command
    .argument("[question]", "a yes/no question, unless --option, --level or --tag is given")
    .addOption(new Option("--text <text>", "the text to judge (default: stdin)").conflicts("file"))
    .option("--file <path>", "a file that holds the text")
    .option("--json-input", "read the text as JSON, as decide() takes an object or an array")
    .option("--encoding <name>", "the encoding of the file or stdin (default: utf-8)")
    .option("--option <name[=description]>", "makes it a choice; give one for each option", repeated)
    .option("--catch-all <name>", "the option for text that fits no other (default: other, none or oos)")
    .addOption(
      new Option("--level <text>", "makes it a score; give each, lowest first").argParser(repeated).conflicts("option"),
    )
    .addOption(
      new Option("--tag <name[=description]>", "makes it tags, of which any number may apply; give each")
        .argParser(repeated)
        .conflicts(["option", "level"]),
    )
    .addOption(
      new Option("--questions <file>", "a JSON file of questions").conflicts(["option", "level", "tag", "catchAll"]),
    )
    .option("--json", "print the result as decide() gives it");
  withCostFlags(withModelFlags(command)).action(run);
}
