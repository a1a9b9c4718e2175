import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";

/**
 * Runs a bundle beside this one, with the bytecode that the build saved for it, since compiling is most of
 * a short command's time. V8 ignores bytecode from another version of itself, and compiles as usual.
 */
export function runBundle(name: "hook" | "commands" | "admin"): void {
  const filename = `${__dirname}/${name}.cjs`;
  const bytecode = `${filename}.v8`;
  const source = `(function(exports,require,module,__filename,__dirname){${readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, {
    filename,
    cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
  });
  if (process.env.STRAZA_SAVE_BYTECODE)
    process.on("exit", () => writeFileSync(bytecode, script.createCachedData()));
  const module = { exports: {} };
  script.runInThisContext()(module.exports, require, module, filename, __dirname);
}
