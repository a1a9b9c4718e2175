import { type Job, scan } from "@/lib/replay/scan";

// The server forks this for each replay. A failure ends it with the cause on stderr.
process.once("disconnect", () => process.exit());
process.once("message", async (job: Job) => process.send?.(await scan(job)));
