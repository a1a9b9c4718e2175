import type { Program, Programs } from "./program";

/** Flags end at the script's name: what follows belongs to the script. */
export interface Interpreter extends Program {
  shell?: boolean;
}

const runtime = (flags: string, more: Program = {}): Interpreter => ({
  flags,
  runs: { after: 0, as: "arguments" },
  ...more,
});

/** Shells and language runtimes. A name may be followed by a version, as in `python3.12`. */
export const INTERPRETERS: Programs & Record<string, Interpreter> = {
  "sh|bash|dash|ash|zsh|ksh|mksh|rbash|yash|fish|csh|tcsh": {
    ...runtime("-c|--command -o=name -O=name --rcfile|--init-file= -l|--login"),
    operandsWith: { "-c": ["mention", "read"] },
    plusFlags: true,
    shell: true,
  },
  "python|pypy|ipython|py": runtime("-c=code -m=name -W=name -X=name"),
  "node|nodejs|tsx|ts-node|bun": runtime("-e|--eval=code -p|--print -r|--require= --import= --loader=", {
    operandsWith: { "-e": ["read"], "-p": ["code", "read"] },
  }),
  deno: runtime("", { subcommands: { eval: { operands: ["code"] } } }),
  "perl|ruby": runtime("-e|-E=code -I= -M=name -r=name", { operandsWith: { "-i": ["write"] } }),
  php: runtime("-r=code -d=name -c="),
  "lua|luajit|rscript|julia|osascript|groovy|elixir": runtime("-e|--eval=code"),
  "pwsh|powershell": runtime("-c|-command|-Command=code -e|-enc|-EncodedCommand=encoded", {
    singleDash: true,
  }),
  "tclsh|expect|java": runtime("-c=code", { singleDash: true }),
};
