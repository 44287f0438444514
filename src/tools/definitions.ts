export const BOARD_LIMITS = {
  running: 4,
  waiting: 64,
  keptForSession: 32,
  /** Over HTTP there are as many sessions as tokens, so the whole needs a bound too. */
  keptInAll: 256,
} as const;

export const SUBMISSION_LIMITS = { bytes: 256 * 1024, questions: 64 } as const;

/** Under the 60 seconds after which most clients give a call up. */
export const LONGEST_WAIT_SECONDS = 55;

type JsonSchema = { [keyword: string]: Json };
type Json = string | number | boolean | null | Json[] | JsonSchema;
type ObjectSchema = { type: "object"; properties: Record<string, JsonSchema>; required: string[] } & JsonSchema;

export interface ToolDefinition {
  name: string;
  title: string;
  description: string;
  inputSchema: ObjectSchema;
  outputSchema: ObjectSchema;
  /** Whether a call changes nothing and sends nothing anywhere. */
  readOnly: boolean;
}

export const INSTRUCTIONS =
  "For a probability instead of an opinion about a text, call decisions_submit; read its job with decisions_status.";

const text = { type: "string" };

const described = (key: string): JsonSchema => ({
  type: "object",
  properties: { [key]: text, description: text },
  required: [key],
});

// Each member has one type, since converters for Gemini throw on a union. The tools read more than is shown here.
const question = {
  type: "object",
  properties: {
    type: { type: "string", enum: ["predicate", "choice", "score", "tags"] },
    instructions: { type: "string", description: "The question. It is read alone, without the others." },
    choices: { type: "array", description: "For a choice or tags: the options.", items: described("value") },
    levels: { type: "array", description: "For a score: the scale, lowest first.", items: described("label") },
  },
  required: ["type", "instructions"],
};

const job = {
  job_id: text,
  status: { type: "string", enum: ["running", "completed", "failed"] },
  reply: { type: "object", description: "Its `answers` are in the order of the questions." },
  sources: {
    type: "array",
    items: { type: "object" },
    description: "Who gave each answer, and whether it is `certified`.",
  },
  reason: { type: "string", description: "Why the job failed." },
  uncertain: { type: "boolean", description: "Whether a failed request may still have been processed and billed." },
  warnings: { type: "array", items: text },
  decision_id: { type: "string", description: "What `sayso label` takes, when the journal is on." },
};

export const SUBMIT: ToolDefinition = {
  name: "decisions_submit",
  title: "Ask a decision model",
  description: `Ask a decision model typed questions about one text (a ticket, a paragraph, a plan) and get probabilities instead of forming an opinion. The model sees only \`input\` and the question, and writes no prose.
- Yes/no: {"type": "predicate", "instructions": "Is it urgent?"} gives the probability of yes. Ask in the affirmative ("Is it safe?", not "Isn't it unsafe?"), one thing a question.
- Choice: {"type": "choice", "instructions": "Which team?", "choices": [{"value": "billing", "description": "Charges and refunds"}, {"value": "other", "description": "None of these"}]}. The model picks an option even when none fits, so offer one for "none of these", named "other". It may have typical texts: "examples": {"billing": ["I was charged twice"]}.
- Score: {"type": "score", "instructions": "How upset is the writer?", "levels": [{"label": "calm"}, {"label": "annoyed"}, {"label": "furious"}]} gives the mean level, counted from 0.
- Tags: {"type": "tags", "instructions": "What is it about?", "choices": [{"value": "price"}, {"value": "speed"}]} gives all that apply, or none.
Put all questions about a text in one call; answers come in their order. By default the call returns a job_id at once: go on working, then read it with decisions_status. With background false it waits for the answers. Nothing is retried: asking again is a second call.`,
  inputSchema: {
    type: "object",
    properties: {
      input: {
        type: "string",
        description: `The text to judge, which may be JSON. At most ${SUBMISSION_LIMITS.bytes / 1024} KiB together with the questions; the embedded model refuses more than 32,000 tokens (about 100 KiB of prose).`,
      },
      questions: { type: "array", items: question, minItems: 1, maxItems: SUBMISSION_LIMITS.questions },
      background: { type: "boolean", default: true, description: "False waits for the answers." },
    },
    required: ["input", "questions"],
    additionalProperties: false,
  },
  outputSchema: { type: "object", properties: job, required: ["job_id", "status"] },
  readOnly: false,
};

export const STATUS: ToolDefinition = {
  name: "decisions_status",
  title: "Read a decision job",
  description: `Read a job that decisions_submit started. It is "running", "completed" with the reply (answers in question order), or "failed" with the reason and whether the outcome is uncertain (the request may have been processed and billed). Give wait_seconds instead of polling. Without a job_id it lists this session's jobs. Only the last ${BOARD_LIMITS.keptForSession} finished jobs are kept.`,
  inputSchema: {
    type: "object",
    properties: {
      job_id: { type: "string", description: "From decisions_submit. Leave it out to list the jobs." },
      wait_seconds: {
        type: "number",
        minimum: 0,
        description: `How long to wait for a running job to finish; ${LONGEST_WAIT_SECONDS} at the most.`,
      },
    },
    required: [],
    additionalProperties: false,
  },
  outputSchema: {
    type: "object",
    properties: {
      ...job,
      jobs: { type: "array", items: { type: "object" }, description: "Without a job_id: the jobs, oldest first." },
      problem: { type: "string", description: "What would keep a new job from starting." },
    },
    required: [],
  },
  readOnly: true,
};
