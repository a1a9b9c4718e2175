import { EventEmitter, on } from "node:events";
import { eventIterator } from "@orpc/server";
import { z } from "zod";
import { TOPICS } from "@/lib/store/bus";
import { reads } from "../operation";

const WATCHED = z.enum(TOPICS).exclude(["outbox", "relay"]);
export type WatchedTopic = z.infer<typeof WATCHED>;

/** A burst of changes becomes one notice. */
const GATHER_MS = 100;

export const changes = {
  watch: reads("member")
    .route({
      method: "GET",
      path: "/changes",
      summary: "A stream that says which kinds of thing have changed",
    })
    .output(eventIterator(z.array(WATCHED)))
    .handler(async function* ({ context: { core }, signal }) {
      const notices = new EventEmitter();
      const changed = new Set<WatchedTopic>();
      const unsubscribes = WATCHED.options.map((topic) =>
        core.bus.subscribe(topic, () => {
          if (changed.size === 0) setTimeout(() => notices.emit("due"), GATHER_MS);
          changed.add(topic);
        }),
      );
      const end = (): boolean => notices.emit("end");
      const due = on(notices, "due", { close: ["end"] });
      signal?.addEventListener("abort", end);
      core.jobs.stopping.addEventListener("abort", end);
      try {
        // Whatever changed before the stream opened was missed.
        yield WATCHED.options;
        for await (const _ of due) {
          const topics = [...changed];
          changed.clear();
          yield topics;
        }
      } finally {
        core.jobs.stopping.removeEventListener("abort", end);
        for (const unsubscribe of unsubscribes) unsubscribe();
      }
    }),
};
