import type { Program, Programs } from "./program";

const onlyText: Program = { operands: ["mention"] };

/** Its first operand is an expression, unless a flag gives one, and the others are files. */
const searcher = (flags: string): Program => ({
  flags: `-e|--regexp=mention -f|--file= -A|--after-context=mention -B|--before-context=mention -C|--context=mention
          -m|--max-count=mention ${flags}`,
  operands: ["mention", "read"],
  operandsWith: { "-e": ["read"], "-f": ["read"], "--files": ["read"] },
});

export const GREP = searcher(
  "-r|-R|--recursive -i|--ignore-case --include= --exclude=mention --exclude-dir=mention --exclude-from= --label=mention",
);

/** Programs that only mention some of their words. */
export const DATA_PROGRAMS: Programs = {
  "echo|:|true|false|yes|seq|sleep|expr|let|tr|basename|dirname|exit|return|shift|wait|break|continue":
    onlyText,
  "export|declare|typeset|local|readonly|unset|shopt|alias|unalias|getopts|printenv": onlyText,
  "which|whereis|type|help|tldr|whatis|apropos|pgrep|ps|logger|say|notify-send|figlet|cowsay": onlyText,
  // Asking whether a file exists reads nothing from it.
  "test|[": onlyText,
  set: { ...onlyText, flags: "-o=name", plusFlags: true, runs: { after: 0, as: "words" } },
  read: { ...onlyText, flags: "-a=name -d=name -n=name -N=name -p=mention -t=name -u=name -i=mention" },
  "mapfile|readarray": { ...onlyText, flags: "-C=script -c=name -d=name -n=name -O=name -s=name -u=name" },
  hash: { ...onlyText, flags: "-p=name" },
  printf: { ...onlyText, flags: "-v=name", runs: { after: 0, as: "words" } },
  "grep|egrep|fgrep|zgrep": GREP,
  "rg|ag|ack": searcher(
    "-g|--glob|--iglob= -t|--type=mention -T|--type-not=mention -r|--replace=mention --pre=script",
  ),
  sed: {
    flags: `-e|--expression=mention -f|--file= -i|--in-place -n|--quiet|--silent -E|-r|--regexp-extended
            -l|--line-length=name`,
    takesSuffix: "-i",
    operands: ["mention", "read"],
    operandsWith: {
      "-i -e": ["write"],
      "-i -f": ["write"],
      "-i": ["mention", "write"],
      "-e": ["read"],
      "-f": ["read"],
    },
  },
  "awk|gawk|mawk|nawk": {
    flags: "-F|--field-separator=mention -v|--assign=mention -f|--file= -i|--include=mention",
    operands: ["code", "read"],
    operandsWith: { "-i": ["code", "write"], "-f": ["read"] },
  },
  "jq|yq": {
    flags: "-f|--from-file -i|--inplace --arg=mention --argjson=mention --indent=mention",
    operands: ["mention", "read"],
    operandsWith: { "-i": ["mention", "write"], "-f": ["read"] },
  },
};
