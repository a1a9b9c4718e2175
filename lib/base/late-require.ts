/** Loads a package synchronously at the moment it is needed. Until then, not even `node:module` is loaded. */
export function lateRequire(): NodeJS.Require {
  return process.getBuiltinModule("node:module").createRequire(import.meta.filename);
}
