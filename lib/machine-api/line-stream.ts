/** An answer of JSON lines that stays open until `produce` resolves. `gone` aborts if the reader leaves. */
export function lineStream<Line>(
  produce: (send: (line: Line) => void, gone: AbortSignal) => Promise<void>,
): Response {
  const gone = new AbortController();
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      const send = (line: Line): void => {
        if (!gone.signal.aborted) controller.enqueue(Buffer.from(`${JSON.stringify(line)}\n`));
      };
      produce(send, gone.signal)
        .then(() => controller.close())
        .catch((error) => controller.error(error));
    },
    cancel: () => gone.abort(),
  });
  return new Response(body, {
    headers: { "content-type": "application/x-ndjson", "x-accel-buffering": "no" },
  });
}
