import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { numberIn, openDesk } from "./fixtures/desk.js";

const fixture = (name) => readFileSync(new URL(`../tables/fixtures/exports/${name}`, import.meta.url));

it("asks about a survey's one answer, and takes the skipped question for no failure", async () => {
  const desk = await openDesk(fixture("survey.csv"));
  const flags = desk.command.map((flag) => (flag === "body" ? "Q4" : flag));
  const { code, stdout } = await desk.sayso(flags);
  expect([code, desk.asked]).toEqual([0, ["The app is down"]]);
  expect(stdout).toContain("2 rows: 1 answered, 1 empty.");
  expect(desk.records()).toMatchObject([{ urgent: "no" }, { ResponseId: "R_2", urgent: "", error: "" }]);
});

it("takes an empty row of another table for no failure with --allow-empty", async () => {
  const desk = await openDesk("id,body\n1,a\n2,\n");
  expect((await desk.run("--allow-empty")).code).toBe(0);
});

it("goes on with a folder of mail, though the output is in it, and notices new mail", async () => {
  const desk = await openDesk();
  mkdirSync(join(desk.folder, "mail"));
  const save = (n) => desk.write(`mail/${n}.eml`, `From: ada@example.com\nSubject: Help\n\nticket ${n}\n`);
  const run = () => desk.sayso(["batch", "mail", "--questions", "triage.json", "--out", "mail/answered.csv"]);
  for (const n of [1, 2]) save(n);
  desk.respond = ({ body }) => (JSON.stringify(body).includes("ticket 2") ? { status: 400, body: {} } : undefined);
  expect((await run()).code).toBe(1);
  desk.respond = undefined;
  save(3);
  expect((await run()).stderr).toContain("has changed");
  rmSync(join(desk.folder, "mail/3.eml"));
  expect((await run()).code).toBe(0);
  expect(desk.asked.map(numberIn)).toEqual([1, 2]);
  expect(desk.records("mail/answered.csv")).toMatchObject([
    { file: "1.eml", body: "ticket 1", urgent: "yes" },
    { file: "2.eml", urgent: "no" },
  ]);
});
