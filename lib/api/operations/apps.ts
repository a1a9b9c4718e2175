import { z } from "zod";
import { acceptTools, checkApp, publishedApp, restartApp } from "@/lib/gateway/catalog/review";
import { asksForSignIn } from "@/lib/gateway/import/oauth";
import { appDetailSchema, appSummarySchema, describeApp, listApps } from "@/lib/gateway/report";
import { acts, reads } from "../operation";

const byName = z.object({ name: z.string() });

export const apps = {
  list: reads("viewer")
    .route({ method: "GET", path: "/apps", summary: "List the MCP servers, with their health" })
    .output(z.array(appSummarySchema))
    .handler(({ context }) => listApps(context.gateway.parts)),

  get: reads("viewer")
    .route({ method: "GET", path: "/apps/{name}", summary: "An MCP server's tools, and those held back" })
    .input(byName)
    .output(appDetailSchema)
    .handler(({ context, input }) => describeApp(context.gateway.parts, input.name)),

  logs: reads("admin")
    .route({
      method: "GET",
      path: "/apps/{name}/logs",
      summary: "An MCP server's latest output on this replica",
    })
    .input(byName)
    .output(z.array(z.object({ at: z.date(), user: z.string().nullable(), text: z.string() })))
    .handler(async ({ context: { gateway }, input: { name } }) => {
      await publishedApp(gateway.parts, name);
      return [...gateway.parts.monitor.lines(name)];
    }),

  check: acts("admin")
    .route({
      method: "POST",
      path: "/apps/{name}/check",
      summary: "Contact an MCP server and read its tools",
    })
    .input(byName)
    .output(appDetailSchema)
    .handler(async ({ context: { gateway }, input: { name } }) => {
      await checkApp(gateway.parts, name);
      return describeApp(gateway.parts, name);
    }),

  accept: acts("admin")
    .route({ method: "POST", path: "/apps/{name}/accept", summary: "Accept new or changed tool definitions" })
    .input(
      byName.extend({ digests: z.array(z.string()).min(1).describe("Those of the definitions reviewed.") }),
    )
    .handler(({ context: { gateway, caller }, input }) =>
      acceptTools(gateway.parts, caller.actor, input.name, input.digests),
    ),

  restart: acts("admin")
    .route({
      method: "POST",
      path: "/apps/{name}/restart",
      summary: "End an MCP server's processes and sessions",
    })
    .input(byName)
    .handler(({ context: { gateway, caller }, input }) =>
      restartApp(gateway.parts, caller.actor, input.name),
    ),

  asksForSignIn: acts("admin")
    .route({ method: "POST", path: "/app-probes", summary: "Whether an MCP server at a URL asks for OAuth" })
    .input(z.object({ url: z.url({ protocol: /^https?$/ }) }))
    .output(z.boolean())
    .handler(({ context, input }) => asksForSignIn(context.gateway.parts.dispatcher, input.url)),
};
