import { createRequire } from "node:module";

type Engine = typeof import("@cedar-policy/cedar-wasm/nodejs");

let engine: Engine | undefined;

/** Cedar is 4 MB of WebAssembly, so it is loaded only once a policy needs it. */
export function cedar(): Engine {
  engine ??= createRequire(import.meta.url)("@cedar-policy/cedar-wasm/nodejs") as Engine;
  return engine;
}
