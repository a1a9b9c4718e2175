import { randomBytes } from "node:crypto";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { packagePath } from "@/lib/base/package-root";

export type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

function contentSecurityPolicy(nonce: string, dev: boolean): string {
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'${dev ? " 'unsafe-eval'" : ""}`,
    // Radix, the editor and the charts position things with styles. With nothing remote allowed, none can leak.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

async function startNext(httpServer: Server, dev: boolean): Promise<PageHandler> {
  process.env.NEXT_TELEMETRY_DISABLED = "1";
  const { default: next } = await import("next");
  const app = next({ dev, dir: packagePath(), httpServer, quiet: !dev });
  await app.prepare();
  return app.getRequestHandler();
}

/** Serves pages through Next, which is loaded on the first one: a server that only agents use never pays for it. */
export function pageHandler(httpServer: Server, dev: boolean): PageHandler {
  let started: Promise<PageHandler> | undefined;
  return async (request, response) => {
    const nonce = randomBytes(16).toString("base64");
    const policy = contentSecurityPolicy(nonce, dev);
    // Next reads the nonce for its own scripts from the request's copy of the policy.
    Object.assign(request.headers, { "content-security-policy": policy, "x-nonce": nonce });
    response.setHeader("content-security-policy", policy);
    response.setHeader("referrer-policy", "same-origin");
    response.setHeader("x-content-type-options", "nosniff");
    started ??= startNext(httpServer, dev);
    await (await started)(request, response);
  };
}
