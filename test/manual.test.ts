import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, it } from "vitest";
import * as plot from "../bench/plots.js";
import { root, run } from "./run.js";

const { stdout } = await run("git", ["ls-files", "--cached", "--others", "--exclude-standard", "*.md", ":!*fixtures*"]);
const pages = stdout.trim().split("\n");
const proseOf = (page) => readFileSync(join(root, page), "utf8").replace(/^```.*?^```/gms, "");

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const links = pages.flatMap((page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(([, path, anchor]) => ({
    page,
    target: path ? posix.join(page, "..", path) : page,
    anchor,
  })),
);

it("links only to files and headings that exist", () => {
  expect(links.length).toBeGreaterThan(pages.length);
  const leadsThere = ({ target, anchor }) =>
    existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor));
  expect(links.filter((link) => !leadsThere(link))).toEqual([]);
});

it("lists every page in docs/README.md", () => {
  const index = "docs/README.md";
  const listed = [index, ...links.filter(({ page }) => page === index).map(({ target }) => target)];
  expect(pages.filter((page) => page.startsWith("docs/") && !listed.includes(page))).toEqual([]);
});

it("has a plot that shows the measurements' table as it is now", () => {
  expect(readFileSync(plot.path, "utf8")).toBe(plot.svg);
});
