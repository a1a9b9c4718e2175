import { SmartCoercionPlugin } from "@orpc/json-schema";
import { OpenAPIGenerator } from "@orpc/openapi";
import { OpenAPIHandler } from "@orpc/openapi/fetch";
import { ORPCError, ValidationError } from "@orpc/server";
import {
  BodyLimitPlugin,
  type FetchHandler,
  type FetchHandlerPlugin,
  RPCHandler,
  type RPCHandlerOptions,
} from "@orpc/server/fetch";
import { ZodToJsonSchemaConverter } from "@orpc/zod/zod4";
import { Refusal } from "@/lib/base/errors";
import type { Endpoint } from "@/lib/base/http";
import { LIMITS } from "@/lib/base/limits";
import packageJson from "@/package.json";
import type { ApiContext, Services } from "./operation";
import { router } from "./router";

const schemaConverters = [new ZodToJsonSchemaConverter()];

/** Says which field is wrong and why, where oRPC would only say that validation failed. */
function explainBadInput(error: unknown): void {
  if (!(error instanceof ORPCError && error.code === "BAD_REQUEST" && error.cause instanceof ValidationError))
    return;
  const faults = error.cause.issues.map(
    ({ path = [], message }) => `${path.join(".") || "input"}: ${message}`,
  );
  throw new ORPCError("BAD_REQUEST", { message: faults.join("; ") });
}

function openApiFile(): Promise<object> {
  return new OpenAPIGenerator({ schemaConverters }).generate(router, {
    info: { title: "Countersign", version: packageJson.version },
    servers: [{ url: "/api/v1" }],
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  });
}

/** The same operations twice: as REST under `/api/v1`, and under `/api/rpc` for the typed clients. */
export function apiEndpoints(services: Services): { rest: Endpoint; rpc: Endpoint } {
  const report = (error: unknown): never => {
    explainBadInput(error);
    if (error instanceof ORPCError && error.code !== "INTERNAL_SERVER_ERROR") throw error;
    services.core.log.error({ err: error }, "An API operation failed");
    throw new ORPCError("INTERNAL_SERVER_ERROR", { message: "The server failed at this. Its log says why." });
  };
  // Each handler gets its own, because plugins add to them.
  const options = (...plugins: FetchHandlerPlugin<ApiContext>[]): RPCHandlerOptions<ApiContext> => ({
    clientInterceptors: [({ next }) => next().catch(report)],
    plugins: [new BodyLimitPlugin({ maxBodySize: LIMITS.messageBytes }), ...plugins],
  });
  const serve =
    (handler: FetchHandler<ApiContext>, prefix: `/${string}`): Endpoint =>
    async (request) => {
      const { response } = await handler.handle(request, { prefix, context: { ...services, request } });
      if (!response) throw new Refusal("NOT_FOUND", "There is no such operation. See /api/v1/openapi.json.");
      response.headers.set("cache-control", "no-store");
      return response;
    };

  const rest = serve(
    new OpenAPIHandler(router, options(new SmartCoercionPlugin({ schemaConverters }))),
    "/api/v1",
  );
  return {
    rest: async (request) =>
      new URL(request.url).pathname === "/api/v1/openapi.json"
        ? Response.json(await openApiFile())
        : rest(request),
    rpc: serve(new RPCHandler(router, options()), "/api/rpc"),
  };
}
