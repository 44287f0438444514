// node bench/learn/tags.js FOLDER [ROWS]
// Learns nlupp-tags and measures it with `sayso eval`. With ROWS, measures the embedded model with no labels instead,
// on so many rows.
import { join } from "node:path";
import { learn } from "sayso/learn";
import { cli, node } from "../harness.js";
import { openSet, scratch } from "./sets.js";

const SET = "nlupp-tags";
const TARGET = 0.91;

const [folder, unlabelled] = process.argv.slice(2);
const { questions, training } = openSet(folder, SET);

function show(what, { rows, accuracy, ece, f1 }) {
  const figures = {
    "micro F1": f1.micro,
    "macro F1": f1.macro,
    "whole sets right": accuracy,
    "calibration error": ece,
  };
  const texts = Object.entries(figures).map(([name, value]) => `${name} ${value.toFixed(3)}`);
  console.log(`${what}, ${rows} rows: ${texts.join(", ")}`);
}

function evaluate(model, ...flags) {
  const [rows, question] = [".jsonl", ".question.json"].map((ending) => join(folder, SET + ending));
  const command = [cli, "eval", rows, "--questions", question, "--model", model, "--json", ...flags];
  return JSON.parse(node(command, { cwd: ".", maxBuffer: 2 ** 26 })).questions[0];
}

if (unlabelled) show("no labels", evaluate("local", "--limit", unlabelled));
else {
  const out = join(scratch, "tags.sayso.json");
  const { reports } = await learn({ rows: training, questions, out });
  show("out of fold", reports.answer.crossValidated);
  const learned = evaluate(out);
  show("learned", learned);
  console.log(`target ${TARGET}: ${learned.f1.micro >= TARGET ? "met" : "MISSED"}`);
}
