// Routes a dozen emails through a LangGraph graph, on the embedded model: no key needed.
// Run it with `node examples/email-router.js`. SAYSO_MODEL picks another model.
import { readFileSync } from "node:fs";
import { Annotation, START, StateGraph } from "@langchain/langgraph";
import { decisionEdge } from "sayso/langgraph";

const Email = Annotation.Root({ subject: Annotation(), body: Annotation(), queue: Annotation() });

const router = new StateGraph(Email)
  .addNode("refund", () => ({ queue: "refund" }))
  .addNode("technical", () => ({ queue: "technical" }))
  .addNode("delivery", () => ({ queue: "delivery" }))
  .addNode("escalate", () => ({ queue: "escalate" }))
  .addConditionalEdges(
    decisionEdge({
      from: START,
      instructions: "Which team should handle this email?",
      routes: {
        refund: "The customer wants money back",
        technical: "The app or the website does not work",
        delivery: "The customer asks about a parcel or its delivery",
        escalate: "Anything else",
      },
      // An email that fits no team goes to a person, and so does one that the model is unsure of.
      catchAll: "escalate",
      minConfidence: 0.7,
      fallback: "escalate",
      state: (email) => `${email.subject}\n${email.body}`,
    }),
  )
  .compile();

for (const email of JSON.parse(readFileSync(new URL("emails.json", import.meta.url), "utf8"))) {
  for await (const { route, reason, confidence } of await router.stream(email, { streamMode: "custom" })) {
    console.log(`${route.padEnd(10)} ${reason.padEnd(7)} ${confidence.toFixed(2)}  ${email.subject}`);
  }
}
