const PLAIN = /^[\w@%+=:,./-]+$/;

export function quoteWord(word: string): string {
  return PLAIN.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

// In first place these would be syntax, not the name of a program.
const SYNTAX =
  /=|^(?:if|then|elif|else|fi|for|select|while|until|do|done|case|esac|in|function|coproc|time)$/;

/** The one shell spelling of an argument vector: a shell would read exactly these words back. */
export function quoteArgv(argv: readonly string[]): string {
  return argv
    .map((word, index) =>
      index === 0 && PLAIN.test(word) && SYNTAX.test(word) ? `'${word}'` : quoteWord(word),
    )
    .join(" ");
}
