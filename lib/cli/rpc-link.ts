import { request as httpRequest, type IncomingMessage, type RequestOptions } from "node:http";
import {
  StandardLink,
  type StandardLinkClient,
  StandardRPCJsonSerializer,
  StandardRPCLinkCodec,
  type StandardRPCLinkOptions,
  StandardRPCSerializer,
} from "@orpc/client/standard";
import { toStandardBody } from "@orpc/standard-server-node";
import { messageOf, Refusal } from "@/lib/base/errors";
import { isObject } from "@/lib/base/json";

type Context = Record<never, never>;

/** Sends a request with `node:http`, since `fetch` takes longer to start than all the rest of a command. */
export async function reach(url: URL, options: RequestOptions, body?: string): Promise<IncomingMessage> {
  const request = url.protocol === "https:" ? (await import("node:https")).request : httpRequest;
  return new Promise((resolve, reject) => {
    const unreachable = (error: Error): void => {
      const cause = messageOf(error) || "no connection";
      const message = `Cannot reach ${url.origin} (${cause}). Check that the server is running.`;
      reject(new Refusal("SERVICE_UNAVAILABLE", message));
    };
    request(url, options, resolve).on("error", unreachable).end(body);
  });
}

const client: StandardLinkClient<Context> = {
  async call({ url, method, headers, body, signal }) {
    const options = { method, headers: { ...headers, "content-type": "application/json" }, signal };
    const response = await reach(url, options, JSON.stringify(body));
    return {
      status: response.statusCode ?? 0,
      headers: response.headers,
      body: () => toStandardBody(response),
    };
  },
};

const json = new StandardRPCJsonSerializer();

/** The library asks whether each answer is `FormData`, and that name alone has Node load all of `fetch`. */
class Serializer extends StandardRPCSerializer {
  override deserialize(data: unknown): unknown {
    if (!isObject(data) || !("json" in data)) return super.deserialize(data);
    return json.deserialize(data.json, (data.meta ?? []) as never);
  }
}

/** oRPC's link, for calls whose input is JSON. */
export function rpcLink(options: StandardRPCLinkOptions<Context>): StandardLink<Context> {
  return new StandardLink(new StandardRPCLinkCodec(new Serializer(json), options), client, options);
}
