// The tools' schemas, through the converters of real clients. No request leaves the process.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { jsonSchemaToGeminiParameters, schemaToGeminiParameters } from "@langchain/google-common/utils";
import { generateText, jsonSchema } from "ai";
import { toStrictJsonSchema } from "openai/lib/transform";
import { describe, expect, it } from "vitest";
import { STATUS, SUBMIT } from "../../src/tools/definitions.js";

/** What clients do to an MCP tool's schema for strict mode, in which a model may leave no member out. */
const allRequired = (schema) =>
  JSON.parse(JSON.stringify(schema), (_, node) =>
    node?.type === "object" ? { ...node, required: Object.keys(node.properties) } : node,
  );

describe.each([SUBMIT, STATUS])("$name", ({ name, inputSchema }) => {
  const { additionalProperties: _, ...open } = inputSchema;

  it.each([schemaToGeminiParameters, jsonSchemaToGeminiParameters])("passes LangChain's %o", (convert) => {
    expect(convert(structuredClone(inputSchema))).toEqual(open);
  });

  it("passes OpenAI's strict converter once every member is required", () => {
    expect(toStrictJsonSchema(allRequired(inputSchema))).toMatchObject(allRequired(inputSchema));
  });

  it.each([createOpenAI, createAnthropic, createGoogleGenerativeAI])("is sent whole by %o", async (create) => {
    let sent = "";
    const fetch = async (_, { body }) => {
      sent = body;
      return new Response("{}", { status: 400 });
    };
    const model = create({ apiKey: "made-up", fetch })("model");
    const tools = { [name]: { inputSchema: jsonSchema(inputSchema) } };
    await expect(generateText({ model, tools, prompt: "Hello" })).rejects.toMatchObject({ statusCode: 400 });
    expect(sent).toContain(JSON.stringify(inputSchema.properties));
  });
});
