import { serveJob } from "@/lib/base/elsewhere";
import { scan } from "@/lib/replay/scan";

// The server forks this for each replay.
serveJob(scan);
