// A scripted chat model that speaks the four APIs that the hosts use.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

function chatCompletions({ text, call }, id) {
  const delta = call
    ? { tool_calls: [{ index: 0, id, type: "function", function: { name: call.name, arguments: call.json } }] }
    : { content: text };
  const chunk = (choice) => ({ id, object: "chat.completion.chunk", model: "m", choices: [{ index: 0, ...choice }] });
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
  return [
    chunk({ delta: { role: "assistant", ...delta }, finish_reason: null }),
    { ...chunk({ delta: {}, finish_reason: call ? "tool_calls" : "stop" }), usage },
    "[DONE]",
  ];
}

function anthropicMessages({ text, call }, id) {
  const usage = { input_tokens: 10, output_tokens: 5 };
  const block = call ? { type: "tool_use", id, name: call.name, input: {} } : { type: "text", text: "" };
  const delta = call ? { type: "input_json_delta", partial_json: call.json } : { type: "text_delta", text };
  return [
    { type: "message_start", message: { id, type: "message", role: "assistant", model: "m", content: [], usage } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function responses({ text, call }, id) {
  const item = call
    ? { type: "function_call", id, call_id: id, name: call.name, namespace: call.namespace, arguments: call.json }
    : { type: "message", id, role: "assistant", content: [{ type: "output_text", text }] };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 } } },
  ];
}

function gemini({ text, call }) {
  const part = call ? { functionCall: { name: call.name, args: JSON.parse(call.json) } } : { text };
  const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata }];
}

const APIS = [
  [/\/chat\/completions/, chatCompletions],
  [/\/v1\/messages(\?|$)/, anthropicMessages],
  [/\/responses/, responses],
  [/:streamGenerateContent/, gemini],
];

/** The tools that a request offers, under the names by which the model calls them. */
function toolsOf({ tools = [] }) {
  return tools.flatMap((tool) => {
    if (tool.type === "namespace") return tool.tools.map(({ name }) => ({ name, namespace: tool.name }));
    return (tool.functionDeclarations ?? [tool.function ?? tool]).map(({ name, type }) => ({ name: name ?? type }));
  });
}

/**
 * Answers each request that carries tools with the next step: a reply, or `{tool, input}` to call the tool whose name
 * ends so. Other requests are for titles and the like, and are not counted.
 */
export async function startChatModel(steps) {
  const requests = [];
  function next(body) {
    const tools = toolsOf(body);
    if (tools.length === 0) return { text: "Greetings" };
    const step = steps[requests.length] ?? "The script has no more replies.";
    requests.push({ tools: tools.map(({ name }) => name), body: JSON.stringify({ ...body, tools: undefined }), step });
    if (typeof step === "string") return { text: step };
    const tool = tools.find(({ name }) => name.endsWith(step.tool)) ?? { name: step.tool };
    return { call: { ...tool, json: JSON.stringify(step.input) } };
  }

  let served = 0;
  const server = createServer(async (request, response) => {
    const [, eventsOf] = APIS.find(([path]) => path.test(request.url)) ?? [];
    if (!eventsOf) return response.writeHead(404).end();
    const events = eventsOf(next(await json(request)), `id_${++served}`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events) {
      if (event.type) response.write(`event: ${event.type}\n`);
      response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
