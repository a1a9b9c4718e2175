import { lateRequire } from "@/lib/base/late-require";

type Cedar = typeof import("@cedar-policy/cedar-wasm/nodejs");

interface Engine {
  cedar: Cedar;
  /** The ids of the sets that it has parsed, by their text. It keeps them for good, so snapshots share them. */
  parsedSets: Map<string, string>;
}

let engine: Engine | undefined;

/** Cedar is 4 MB of WebAssembly, so it is loaded only once a policy needs it. */
function start(): Engine {
  const require = lateRequire();
  // Node 20 can abort outright when it deoptimises a hot function that has a call into WebAssembly inlined.
  require("node:v8").setFlagsFromString("--no-turbo-inline-js-wasm-calls");
  delete require.cache[require.resolve("@cedar-policy/cedar-wasm/nodejs")];
  return { cedar: require("@cedar-policy/cedar-wasm/nodejs"), parsedSets: new Map() };
}

/** Whether Cedar ran out of stack, which is how it meets an expression that nests too deeply. */
export const isOverflow = (error: unknown): boolean =>
  error instanceof RangeError || error instanceof WebAssembly.RuntimeError;

/** An overflow breaks every later call to that instance, so the next one gets a new instance. */
export function withCedar<T>(use: (engine: Engine) => T): T {
  engine ??= start();
  try {
    return use(engine);
  } catch (error) {
    if (isOverflow(error)) engine = undefined;
    throw error;
  }
}
