import { hookFailed } from "@/lib/answers/session";
import type { Harness } from "@/lib/harness/harness";
import { quoteArgv, quoteWord } from "@/lib/policy/shell/quote";
import { SOCKET } from "./background";
import { framed } from "./hook/output";

export interface Launcher {
  harness: Harness;
  node: string;
  /** `dist/straza.cjs`. */
  bin: string;
  /** Left out in a managed install, which serves every user. */
  stateDirectory?: string;
  /** In a user's install: a managed one, which it yields to, or one of the two would use up each approval. */
  managed?: { launcher: string; settings: string };
}

/**
 * A shell cannot open a socket. Perl, which Debian, Ubuntu and macOS always have, starts in a quarter of
 * curl's time. This sends the payload to the daemon or, if that fails or is silent for 5 seconds, to its arguments.
 */
function relay(): string {
  const addressFamily = process.platform === "darwin" ? "xC" : "S";
  return `undef $/; $payload = <STDIN>; $SIG{PIPE} = $SIG{ALRM} = sub {}; alarm 5;
    chdir $ENV{STRAZA_HOME} and socket S, 1, 1, 0 and connect S, pack "${addressFamily} Z100", 1, "${SOCKET}"
      and syswrite S, "hook @ARGV[-3, -1] " . length($payload) . "\\n" and syswrite S, $payload;
    alarm 5; alarm 5 while sysread S, $answer, 65536, length $answer;
    alarm 0; close S;
    if ($answer =~ /^ *(.*straza end)\\z/s) { print $1 } else { open HOOK, "|-", @ARGV; print HOOK $payload; close HOOK }`;
}

/**
 * What a harness runs for each event. It holds no policy: it gets an answer from the daemon, or else from
 * `straza hook`, or else denies. Its argument is `start` for a session's start, which needs the harness's
 * environment, `report` for events that cannot be refused, and nothing for a tool call.
 */
export function launcherScript({ harness, node, bin, stateDirectory, managed }: Launcher): string {
  const denial = framed(harness.deny(hookFailed("neither the daemon nor straza hook answered"), "tool.pre"));
  const yieldToManaged = managed
    ? `[ -x ${quoteWord(managed.launcher)} ] && command -p grep -qsF ${quoteArgv([managed.launcher, managed.settings])} && exec cat >/dev/null\n`
    : "";
  return `#!/bin/sh
# Written by straza install, which overwrites it.
${yieldToManaged}export STRAZA_HOME=${stateDirectory ? quoteWord(stateDirectory) : '"${STRAZA_HOME:-$HOME/.straza}"'}
unset NODE_OPTIONS PERL5OPT PERLIO PERL_UNICODE
event=$1
{ read -r id </proc/sys/kernel/random/uuid || id=$(uuidgen); } 2>/dev/null

set -- ${quoteArgv([node, bin])} hook --harness ${harness.name} --call "$id.$$"
[ "$event" != start ] && [ "$STRAZA_DAEMON" != off ] && [ -z "$STRAZA_TOKEN" ] && [ -x /usr/bin/perl ] &&
  set -- /usr/bin/perl -e ${quoteWord(relay())} -- "$@"
answer=$(exec "$@" 2>/dev/null)

case $answer in
  ${quoteWord(framed({ code: 0 }))}) exit 0 ;;
  "straza "[02]*"straza end") ;;
  *) [ -n "$event" ] && exit 0; answer=${quoteWord(denial)} ;;
esac
printf '%s\\n' "$answer" | {
  read -r _ code
  IFS= read -r line && [ -n "$line" ] && printf '%s\\n' "$line"
  while IFS= read -r line; do [ -z "$line" ] || [ "$line" = "straza end" ] || printf '%s\\n' "$line" >&2; done
  [ "$code" = 0 ]
} || exit 2
`;
}
