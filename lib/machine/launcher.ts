import { hookFailed } from "@/lib/answers/session";
import type { Harness } from "@/lib/harness/harness";
import { quoteWord } from "@/lib/policy/shell/quote";
import { SOCKET } from "./background";
import { framed } from "./hook/output";

export interface Launcher {
  harness: Harness;
  node: string;
  /** `dist/straza.cjs`. */
  bin: string;
  /** Left out in a managed install, which serves every user. */
  stateDirectory?: string;
}

/**
 * What a harness runs for each event. It holds no policy: it gets an answer from the daemon, or else from
 * `straza hook`, or else denies. Its argument is `start` for a session's start, which needs the harness's
 * environment, `report` for events that cannot be refused, and nothing for a tool call.
 */
export function launcherScript({ harness, node, bin, stateDirectory }: Launcher): string {
  const denial = framed(harness.deny(hookFailed("neither the daemon nor straza hook answered"), "tool.pre"));
  return `#!/bin/sh
# Written by straza install, which overwrites it.
export STRAZA_HOME=${stateDirectory ? quoteWord(stateDirectory) : '"${STRAZA_HOME:-$HOME/.straza}"'}
unset NODE_OPTIONS answer
whole() { case $answer in *"straza "[02]*"straza end") ;; *) return 1 ;; esac; }

payload=$(command -p cat)
{ read -r id </proc/sys/kernel/random/uuid || id=$(uuidgen); } 2>/dev/null

# The daemon sends spaces while a call waits, so curl can tell a wait from a hang.
[ "$1" != start ] && [ "$STRAZA_DAEMON" != off ] && [ -z "$STRAZA_TOKEN" ] && [ -S "$STRAZA_HOME/${SOCKET}" ] &&
  answer=$(cd "$STRAZA_HOME" && exec curl -q -s --noproxy '*' --unix-socket ${SOCKET} -y 5 -Y 1 -H Expect: \\
    --data-binary @- "http://daemon/hook/${harness.name}/$id.$$" 2>/dev/null <<EOF
$payload
EOF
)
whole || answer=$(exec ${quoteWord(node)} ${quoteWord(bin)} hook --harness ${harness.name} --call "$id.$$" 2>/dev/null <<EOF
$payload
EOF
)
whole || { [ -n "$1" ] && exit 0; answer=${quoteWord(denial)}; }

[ "$answer" = ${quoteWord(framed({ code: 0 }))} ] && exit 0
printf '%s\\n' "$answer" | {
  read -r _ code
  IFS= read -r line && [ -n "$line" ] && printf '%s\\n' "$line"
  while IFS= read -r line; do [ -z "$line" ] || [ "$line" = "straza end" ] || printf '%s\\n' "$line" >&2; done
  [ "$code" = 0 ]
} || exit 2
`;
}
