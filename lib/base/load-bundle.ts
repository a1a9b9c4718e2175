import { readFileSync } from "node:fs";
import { Script } from "node:vm";

/** The bundles for which the build also writes bytecode, since compiling is most of a short command's time. */
export const PRECOMPILED = ["hook", "commands", "admin"] as const;

export const bytecodeOf = (bundle: string): string => `${bundle}.v8`;

/** A CommonJS bundle as a function of its module's variables. */
export function bundleScript(bundle: string, cachedData?: Buffer): Script {
  const source = `(function(exports,require,module,__filename,__dirname){${readFileSync(bundle, "utf8")}\n})`;
  return new Script(source, { filename: bundle, cachedData });
}

/** Runs a bundle beside this one. V8 ignores bytecode from another version of itself, and compiles as usual. */
export function runBundle(name: (typeof PRECOMPILED)[number]): void {
  const bundle = `${__dirname}/${name}.cjs`;
  const module = { exports: {} };
  const script = bundleScript(bundle, readFileSync(bytecodeOf(bundle)));
  script.runInThisContext()(module.exports, require, module, bundle, __dirname);
}
