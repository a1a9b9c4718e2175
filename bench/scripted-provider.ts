import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { DEFAULT_COUNTS, eventsOf, frame } from "@/lib/budgets/testing/answers";

// A provider that takes no time, in a process of its own, so that whatever is measured is the proxy's.
const events = eventsOf({ path: "messages", body: { model: "claude-haiku-4-5" } }, DEFAULT_COUNTS).map(frame);

const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
  request.resume().on("end", () => {
    response.writeHead(200, { "content-type": "text/event-stream" }).write(events[0]);
    setTimeout(() => response.end(events.slice(1).join("")), 2);
  });
});
server.listen(0, "127.0.0.1", () =>
  process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
);
process.on("disconnect", () => process.exit());
