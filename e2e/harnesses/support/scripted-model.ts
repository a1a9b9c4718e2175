import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { ModelApi, ModelCall } from "./model-apis";

/** Makes one call, and resolves with what the model is told of it. */
export type CallTool = (call: ModelCall) => Promise<string>;

/** Plays the model. It gets all the text of the first request, and the turn ends when it returns. */
export type Script = (call: CallTool, context: string) => Promise<void>;

function allText(value: unknown): string {
  if (typeof value === "string") return value;
  return value && typeof value === "object" ? Object.values(value).map(allText).join("\n") : "";
}

/** A model provider on loopback, whose every answer comes from the script. */
export async function scriptedModel(api: ModelApi, script: Script) {
  let answer: (call?: ModelCall) => void;
  let tell: ((result: string) => void) | undefined;
  let outcome: { error?: unknown } | undefined;
  let requests = 0;

  const callTool: CallTool = (call) =>
    new Promise((resolve) => {
      tell = resolve;
      answer(call);
    });

  async function play(context: string) {
    outcome = await script(callTool, context).then(
      () => ({}),
      (error) => ({ error }),
    );
    answer();
  }

  const nextCall = (body: unknown) =>
    new Promise<ModelCall | undefined>((resolve) => {
      if (outcome || !api.offersTools(body)) return resolve(undefined);
      answer = resolve;
      if (tell) tell(allText(api.lastResult(body)));
      else void play(allText(body));
    });

  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://model");
    if (!api.path.test(pathname)) return void response.writeHead(404).end();
    const events = api.events(`step${++requests}`, await nextCall(await json(request)));
    if (pathname.endsWith(":generateContent")) {
      return void response.setHeader("content-type", "application/json").end(JSON.stringify(events[0]));
    }
    response.setHeader("content-type", "text/event-stream");
    for (const event of events) {
      if ("type" in event) response.write(`event: ${event.type}\n`);
      response.write(`data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Undefined if the script has not come to its end. */
    outcome: () => outcome,
    close: () => server.close().closeAllConnections(),
  };
}
