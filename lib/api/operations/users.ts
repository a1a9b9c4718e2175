import { z } from "zod";
import { accountSchema } from "@/lib/identity/accounts";
import { changeUser, createUser, listUsers, newUser, userChange } from "@/lib/identity/users";
import { acts, reads } from "../operation";

export const users = {
  list: reads("viewer")
    .route({ method: "GET", path: "/users", summary: "List people, agents and services" })
    .output(z.array(accountSchema))
    .handler(({ context }) => listUsers(context.core)),

  create: acts("admin")
    .route({ method: "POST", path: "/users", summary: "Create a user" })
    .input(newUser)
    .output(accountSchema)
    .handler(({ context: { core, caller }, input }) => createUser(core, caller.actor, input)),

  change: acts("admin")
    .route({
      method: "PATCH",
      path: "/users/{name}",
      summary: "Change, disable or enable a user, or their roles",
    })
    .input(userChange)
    .output(accountSchema)
    .handler(({ context: { core, caller }, input }) => changeUser(core, caller.actor, input)),
};
