import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { linesOf } from "./lines";

test("lines end at a newline alone, wherever the chunks are cut", async () => {
  const bytes = [...Buffer.from("a\u2028é\n\nlast")].map((byte) => Buffer.of(byte));
  const lines = linesOf(Readable.from(bytes, { objectMode: false }));
  expect(await Readable.from(lines).toArray()).toEqual(["a\u2028é", "", "last"]);
});
