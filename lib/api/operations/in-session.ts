import { bearerOf } from "@/lib/base/http";
import { authenticateAgent } from "@/lib/sessions/authenticate";
import { anyone } from "../operation";

/** For what an agent does about its own session, with a session token or a gateway token. */
export const inSession = anyone.use(async ({ context: { core, request }, next }) =>
  next({ context: { agent: await authenticateAgent(core, bearerOf(request)) } }),
);
