import { z } from "zod";

export const appSettings = z.strictObject({
  catalog: z
    .strictObject({
      policyFilter: z
        .boolean()
        .default(true)
        .describe("Leaves tools that policy denies out of the tool list."),
    })
    .prefault({}),
  idleSeconds: z
    .number()
    .positive()
    .default(900)
    .describe("How long an unused MCP server process or upstream session is kept."),
  startSeconds: z
    .number()
    .positive()
    .max(3600)
    .default(60)
    .describe("How long an MCP server may take to start and list its tools."),
  recheckSeconds: z
    .number()
    .positive()
    .default(60)
    .describe("How often a connected MCP server's tools are compared with the accepted ones."),
});
