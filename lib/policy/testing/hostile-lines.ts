/** Lines of about this size, or small ones that multiply, each aimed at a different part of the reader. */
export function hostileLines(size: number): Record<string, () => string> {
  const fill = (piece: string, length = size) => piece.repeat(length / piece.length);
  const nest = (open: string, close: string, depth = size / (open + close).length) =>
    `${open.repeat(depth)}a${close.repeat(depth)}`;
  return {
    "one long word": () => `tool ${fill("a")}`,
    "many words": () => `tool ${fill("a ")}`,
    "many flags": () => `rm ${fill("--x ")}`,
    "one long cluster": () => `rm -${fill("xy")}`,
    "many commands": () => fill("a;"),
    "a long pipeline": () => `${fill("a|")}a`,
    "a long chain": () => `${fill("a&&b||")}a`,
    "many redirections": () => `a ${fill(">b ")}`,
    "many assignments": () => `${fill("a=b ")}c`,
    "a program's name over and over": () => `tool ${fill("rm ")}`,
    "a subcommand over and over": () => `git x ${fill("push ")}`,
    "a deep path": () => `rm ${fill("a/")}`,
    "a path that climbs": () => `cat ${fill("a/../")}`,
    "many wildcards": () => `cat ${fill("[a*")}`,
    "nested substitutions": () => nest("$(", ")"),
    "nested subshells": () => nest("( ", " )"),
    "nested defaults": () => `echo ${nest("${a:-", "}")}`,
    "nested braces": () => `echo ${nest("{a,", "}")}`,
    "nested arithmetic": () => `echo $((${nest("(", ")", size / 4)}))`,
    "a long sum": () => `echo $((${fill("1+")}1))`,
    "nested wrappers": () => `${fill("sudo ")}a`,
    "nested eval": () => `${fill("eval ")}a`,
    "nested loops": () => nest("while a; do x=$x.; ", "; done", 60),
    "a brace bomb": () => `echo ${"{a,b}".repeat(100)}`,
    "a huge range": () => "echo {1..99999999999}{a..z}{1..199}{1..199}{1..199}",
    "a variable that doubles": () => `a=b;${"a=$a$a;".repeat(100)}`,
    "an array that doubles": () => `a=(b);${'a+=("${a[@]}");'.repeat(100)}`,
    "variables that multiply": () =>
      `${[..."abcdefghijklmnopqrstuvwxyz"].map((it) => `${it}=1; x && ${it}=2;`).join("")} echo $a$b$c$d$e$f$g$h$i$j$k$l$m$n$o$p$q$r$s$t$u$v$w$x$y$z`,
    "functions that multiply": () =>
      `${Array.from({ length: 60 }, (_, n) => `f${n + 1}() { f${n}; f${n}; };`).join("")} f60`,
    "a script that runs itself": () => `a='eval "$a"'; eval "$a"`,
    "a format that multiplies": () => `printf %s${fill("a", size / 2)} ${fill("b ", size / 4)} | sh`,
    "a placeholder that multiplies": () => `echo ${fill("a", size / 2)} | xargs -I% b ${fill("%", size / 4)}`,
    "many searches": () => `find ${fill("a ", size / 2)} ${fill("-exec b {} + ", size / 4)}`,
    "many copies": () => `cp ${fill("a ", size / 2)} ${fill("b", size / 4)}`,
    "many directories": () => `git ${fill("-C a ")} status`,
    "a directory that deepens": () => fill("cd a;"),
    "many open quotes": () => `echo ${fill('"a\n', size / 4)} | xargs b`,
    "a long sed script": () => `sed '${fill("s/[a/;1e a\\\n", size / 4)}'`,
    "a sed script that runs its input over and over": () =>
      `echo ${fill("a", size / 2)} | sed '${fill("e\n", size / 4)}'`,
    "a long mode": () => `chmod ${fill("go", size / 2)} ${fill("0", size / 4)}x ,${fill("a", size / 8)}`,
    "many here-documents": () => fill("a <<E\nb\nE\n"),
  };
}
