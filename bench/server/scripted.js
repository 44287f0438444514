// What `sayso serve` runs, on a scripted model, which no spec can name.
import { scriptedModel } from "../../src/entries/testing.ts";
import { serve } from "../../src/server/serve.ts";

const script = { urgent: 0.94, crew: { irrigation: 0.82, electrical: 0.15, other: 0.03 }, harm: [0.06, 0.85, 0.09] };
const { url } = await serve({ port: 0, model: scriptedModel(script, { record: false }), log: console.error });
console.log(JSON.stringify({ url }));
