import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { borrowBytes, keepBytes } from "./read-bytes";

const directory = mkdtempSync(join(tmpdir(), "read-bytes-"));
afterAll(() => rmSync(directory, { recursive: true }));

function fileOf(text: string) {
  const file = join(directory, `${text[0]}${text.length}`);
  writeFileSync(file, text);
  return file;
}

test.each([0, 10, 3_999_999, 4_000_000, 4_000_001])("%i bytes that are kept outlast later reads", (size) => {
  const text = "a".repeat(size);
  borrowBytes(fileOf("before, and longer"));
  const kept = keepBytes(fileOf(text));
  expect(borrowBytes(fileOf("later")).toString()).toBe("later");
  expect(kept.toString() === text).toBe(true);
});
