import { z } from "zod";
import {
  knowledgePack,
  listKnowledgePacks,
  listRoles,
  openedTools,
  roleReach,
  toolsOpenedBy,
} from "@/lib/reports/roles";
import { reads } from "../operation";

export const roles = {
  list: reads("viewer")
    .route({ method: "GET", path: "/roles", summary: "Every role, with what it reaches" })
    .output(z.array(roleReach))
    .handler(({ context }) => listRoles(context.core)),

  tools: reads("viewer")
    .route({ method: "GET", path: "/roles/{name}/tools", summary: "The MCP tools that a role opens today" })
    .input(z.object({ name: z.string() }))
    .output(openedTools)
    .handler(({ context, input }) => toolsOpenedBy(context.gateway.parts, input.name)),

  knowledgePacks: reads("viewer")
    .route({
      method: "GET",
      path: "/knowledge-packs",
      summary: "Knowledge packs, and the roles that read each",
    })
    .output(z.array(knowledgePack))
    .handler(({ context }) => listKnowledgePacks(context.core)),
};
