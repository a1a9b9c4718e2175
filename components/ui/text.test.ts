import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { formatDuration, formatRelative } from "./format";
import { VisibleText } from "./visible-text";

test.each([
  [-5, "0s"],
  [0.9, "0s"],
  [252, "4m 12s"],
  [3601, "1h"],
  [90_000, "1d 1h"],
  [400 * 86_400, "400d"],
])("%d seconds read as %s", (seconds, text) => expect(formatDuration(seconds)).toBe(text));

test("a moment is told from now, in either direction", () => {
  const told = [-3000, -330_000, 7_300_000].map((offset) => formatRelative(1e12 + offset, 1e12));
  expect(told).toEqual(["just now", "5m ago", "in 2h"]);
});

test("hidden characters are all spelt out, and a flood of them makes no flood of elements", () => {
  const render = (text) => renderToStaticMarkup(createElement(VisibleText, null, text));
  expect(render("a\u202eb\tc")).toMatch(/^a<mark[^>]*>U\+202E<\/mark>b\tc$/);

  const flood = render(`${"x\u200b".repeat(50_000)}; rm -rf /`);
  expect(flood).not.toContain("<mark");
  expect(flood.match(/U\+200B/g)).toHaveLength(50_000);
  expect(flood.endsWith("; rm -rf /")).toBe(true);
});
