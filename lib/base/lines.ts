import type { Readable } from "node:stream";

/**
 * The lines of a file of JSON lines, read only as fast as they are taken. `readline` runs a thousand lines
 * ahead, and in newer versions of Node also splits at U+2028, which JSON leaves bare inside a string.
 */
export async function* linesOf(stream: Readable): AsyncGenerator<string> {
  let unfinished = "";
  for await (const chunk of stream.setEncoding("utf8") as AsyncIterable<string>) {
    const [first, ...others] = chunk.split("\n");
    const lines = [unfinished + first, ...others];
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
  if (unfinished) yield unfinished;
}
