import { existsSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";
import { borrowBytes } from "./read-bytes";

/** The bundles of short commands. The build writes each as one function expression, in ASCII. */
export const WARM_BUNDLES = ["./hook.cjs", "./session-start.cjs", "./commands.cjs", "./admin.cjs"];

/** A bundle asks for the same built-in modules dozens of times, and `require` is a slow way to them. */
function load(id: string): unknown {
  return WARM_BUNDLES.includes(id) ? runBundle(id) : (process.getBuiltinModule(id) ?? require(id));
}

/**
 * Runs a bundle beside this one, with the bytecode that the build saved for it, since compiling is most of
 * a short command's time. V8 ignores bytecode from another version of itself, and compiles as usual.
 */
export function runBundle(id: string): unknown {
  const filename = __dirname + id.slice(1);
  const bytecode = `${filename}.v8`;
  const script = new Script(borrowBytes(filename).toString("latin1"), {
    filename,
    cachedData: existsSync(bytecode) ? borrowBytes(bytecode) : undefined,
  });
  if (process.env.STRAZA_SAVE_BYTECODE)
    process.on("exit", () => writeFileSync(bytecode, script.createCachedData()));
  const module = { exports: {} };
  script.runInThisContext()(module.exports, load, module, filename, __dirname);
  return module.exports;
}
