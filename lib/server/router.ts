import type { RequestListener } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { HTTP_STATUS, isRefusal, Refusal } from "@/lib/base/errors";
import { type Endpoint, nativeBodies, refusalResponse, SHORT_BODY_BYTES } from "@/lib/base/http";
import type { Core } from "@/lib/core/core";
import { originCheck } from "./origins";
import type { PageHandler } from "./pages";

/** Route modules, by the path at and below which each answers. */
export type DirectRoutes = Record<string, Partial<Record<string, Endpoint>>>;

function listenerFor(core: Core, route: DirectRoutes[string]): RequestListener {
  const allow = Object.keys(route).join(", ");
  return getRequestListener(async (request, { incoming }) => {
    if (Number(incoming.headers["content-length"]) > SHORT_BODY_BYTES) nativeBodies.set(request, incoming);
    try {
      return (
        (await route[request.method]?.(request)) ?? new Response(null, { status: 405, headers: { allow } })
      );
    } catch (err) {
      if (isRefusal(err)) return refusalResponse(err);
      if (!request.signal.aborted) core.log.error({ err }, "A request failed");
      return refusalResponse(
        new Refusal(
          "SERVICE_UNAVAILABLE",
          "The server failed at this, and its log says why. Retry in a moment.",
        ),
      );
    }
  });
}

/** Hands agent and API traffic straight to its route's function, and everything else to Next. */
export function requestRouter(core: Core, routes: DirectRoutes, pages: PageHandler): RequestListener {
  const refusalFor = originCheck(core.settings.server);
  const direct = Object.entries(routes).map(([path, route]) => ({
    pattern: new RegExp(`^${path}(?:[/?]|$)`),
    listener: listenerFor(core, route),
  }));

  return (request, response) => {
    // A probe comes by any name, and learns nothing.
    const isProbe = request.url === "/healthz" || request.url === "/readyz";
    const refusal = isProbe ? undefined : refusalFor(request.headers);
    if (refusal) {
      response.writeHead(HTTP_STATUS[refusal.code], { "content-type": "application/json" });
      return void response.end(JSON.stringify({ code: refusal.code, message: refusal.message }));
    }
    const route = direct.find(({ pattern }) => pattern.test(request.url ?? ""));
    if (route) return route.listener(request, response);
    pages(request, response).catch((err) => {
      core.log.error({ err }, "A page failed");
      if (!response.headersSent) response.writeHead(500);
      response.end(
        "The page failed, and the server's log says why. If it was never built, run: npm run build",
      );
    });
  };
}
