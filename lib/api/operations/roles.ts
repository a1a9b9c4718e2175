import { z } from "zod";
import { knowledgePack, listKnowledgePacks, listRoles, roleReach } from "@/lib/reports/roles";
import { reads } from "../operation";

export const roles = {
  list: reads("viewer")
    .route({ method: "GET", path: "/roles", summary: "Every role, with what it reaches" })
    .output(z.array(roleReach))
    .handler(({ context }) => listRoles(context.core)),

  knowledgePacks: reads("viewer")
    .route({
      method: "GET",
      path: "/knowledge-packs",
      summary: "Knowledge packs, and the roles that read each",
    })
    .output(z.array(knowledgePack))
    .handler(({ context }) => listKnowledgePacks(context.core)),
};
