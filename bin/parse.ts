import { serveJob } from "@/lib/base/elsewhere";
import { parseDocuments } from "@/lib/documents/parse";

// The server forks this for each long draft.
serveJob(parseDocuments);
