import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import type { BuildOptions, Plugin } from "esbuild";
import { minify } from "terser";
import { WARM_BUNDLES } from "@/lib/base/load-bundle";
import { packagePath } from "@/lib/base/package-root";
import packageJson from "@/package.json";

/** Keeps an import from one file of `bin/` to another as a `require` of that file's own bundle. */
const separateBundles: Plugin = {
  name: "separate-bundles",
  setup(build) {
    build.onResolve({ filter: /^\.\/[\w-]+$/ }, ({ path, resolveDir }) =>
      resolveDir === packagePath("bin") ? { path: `${path}.cjs`, external: true } : undefined,
    );
  },
};

/** Each database's query compiler is megabytes of text, of which a server needs one, once. */
const separateQueryCompilers: Plugin = {
  name: "separate-query-compilers",
  setup: (build) =>
    build.onLoad({ filter: /\.wasm-base64\.mjs$/ }, async ({ path }) => {
      const name = basename(path, ".mjs");
      writeFileSync(packagePath("dist", name), (await import(path)).wasm);
      return {
        contents: `export const wasm = require("node:fs").readFileSync(__dirname + "/${name}", "latin1");`,
      };
    }),
};

/** `import { z }` keeps all of zod, a third of which is its messages in languages that nothing asks for. */
const englishZod: Plugin = {
  name: "english-zod",
  setup: (build) =>
    build.onLoad({ filter: /\/zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

/**
 * Wrapping at run time would copy the source once more. The hook prints no stack traces, so its names can go.
 * Terser also inlines functions, which esbuild does not, and each one less is less bytecode to load.
 */
const wrapWarmBundles: Plugin = {
  name: "wrap-warm-bundles",
  setup: (build) =>
    build.onEnd(async ({ errors }) => {
      for (const id of errors.length ? [] : WARM_BUNDLES) {
        const file = packagePath("dist", id);
        const source = readFileSync(file, "utf8");
        const { code } =
          id === "./hook.cjs"
            ? await minify(source, { ecma: 2020, toplevel: true, compress: { passes: 3 } })
            : { code: source };
        writeFileSync(file, `(function(exports,require,module,__filename,__dirname){${code}\n})`);
      }
    }),
};

/** V8 keeps a bundle's source, in half the memory if it is all ASCII. esbuild leaves regular expressions as they are. */
const escapeNonAscii: Plugin = {
  name: "escape-non-ascii",
  setup: (build) =>
    build.onEnd(({ metafile }) => {
      const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
      for (const file of Object.keys(metafile?.outputs ?? {}).filter((file) => file.endsWith(".cjs"))) {
        writeFileSync(file, readFileSync(file, "utf8").replace(/[\u0080-\uffff]/g, escaped));
      }
    }),
};

/**
 * V8 knows bytecode for another source only by its length, so none may outlive its bundle. Nor may the stamp
 * that tells `npm start` what is built.
 */
const dropLastBuild: Plugin = {
  name: "drop-last-build",
  setup: (build) =>
    build.onStart(() => {
      mkdirSync(packagePath("dist"), { recursive: true });
      for (const file of readdirSync(packagePath("dist")))
        if (file.endsWith(".v8") || file === ".ready") rmSync(packagePath("dist", file));
    }),
};

/** CommonJS, because Node starts it about 10 ms sooner than a module. */
export const bundleOptions: BuildOptions = {
  entryPoints: readdirSync(packagePath("bin")).map((file) => packagePath("bin", file)),
  outdir: packagePath("dist"),
  outExtension: { ".js": ".cjs" },
  bundle: true,
  metafile: true,
  platform: "node",
  format: "cjs",
  target: "node20",
  // Names stay, for stack traces.
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: "linked",
  mainFields: ["module", "main"],
  external: Object.keys(packageJson.dependencies),
  supported: { "dynamic-import": false },
  define: {
    "import.meta.dirname": "__dirname",
    "import.meta.filename": "__filename",
    "import.meta.url": "importMeta.url",
  },
  banner: {
    js: '"use strict";const importMeta={get url(){return require("node:url").pathToFileURL(__filename).href}};',
  },
  plugins: [
    dropLastBuild,
    separateBundles,
    separateQueryCompilers,
    englishZod,
    wrapWarmBundles,
    escapeNonAscii,
  ],
  logLevel: "warning",
};
