import type { Socket } from "node:net";
import { tooLarge } from "@/lib/base/http";
import { LIMITS } from "@/lib/base/limits";

/** What a connection asks: one line, `status`, `stop` or `hook <harness> <call> <length>`, then that many bytes. */
export interface DaemonRequest {
  words: string[];
  /** Throws if the payload is past the limit. */
  payload(): string;
}

/** Calls back once the request is whole, or is known to be too large. */
export function onRequest(socket: Socket, handle: (request: DaemonRequest) => void): void {
  const chunks: Buffer[] = [];
  let size = 0;
  let head: { words: string[]; start: number; length: number } | undefined;

  socket.on("data", function collect(chunk: Buffer) {
    chunks.push(chunk);
    size += chunk.length;
    const start = head ? 0 : Buffer.concat(chunks).indexOf("\n") + 1;
    if (start > 0) {
      const words = Buffer.concat(chunks, start - 1)
        .toString()
        .split(" ");
      head = { words, start, length: Number(words[3] ?? 0) };
    }
    if (!head) return size > 1000 && socket.destroy();
    const { words, length, start: from } = head;
    const fits = length <= LIMITS.messageBytes;
    if (fits && size < from + length) return;
    socket.off("data", collect).resume();
    handle({
      words,
      payload() {
        if (!fits) throw tooLarge(LIMITS.messageBytes);
        return new TextDecoder().decode(Buffer.concat(chunks).subarray(from));
      },
    });
  });
}
