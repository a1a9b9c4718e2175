import { z } from "zod";
import { pageOf } from "@/lib/base/page";
import { accountSchema, userName } from "@/lib/identity/accounts";
import { changeUser, createUser, newUser, userChange } from "@/lib/identity/users";
import { coveredUser, getUser, listUsers, userQuery } from "@/lib/reports/users";
import { acts, reads } from "../operation";

export const users = {
  list: reads("viewer")
    .route({ method: "GET", path: "/users", summary: "List people, agents and services" })
    .input(userQuery)
    .output(pageOf(coveredUser))
    .handler(({ context, input }) => listUsers(context.core, input)),

  get: reads("viewer")
    .route({ method: "GET", path: "/users/{name}", summary: "One user" })
    .input(z.object({ name: userName }))
    .output(coveredUser)
    .handler(({ context, input }) => getUser(context.core, input.name)),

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
