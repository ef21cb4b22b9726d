import { expect, test } from "vitest";
import { pageCount, pageOf } from "../src/pages.js";

test("full pages are counted", () => {
  expect(pageCount(20, 10)).toBe(2);
});

test("a page holds its own items", () => {
  expect(pageOf(["a", "b", "c", "d"], 1, 2)).toEqual({ items: ["a", "b"], hasNext: true });
  expect(pageOf(["a", "b", "c", "d"], 2, 2)).toEqual({ items: ["c", "d"], hasNext: false });
});
