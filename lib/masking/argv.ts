import { findSecrets, MASK, maskSecrets, replaceSpans } from "./mask";

/** Masks a command's words as one line, since it may be the word before that names a secret: `--password x`. */
export function maskArgv(argv: readonly string[]): string[] {
  const spans = findSecrets(argv.join(" "));
  let next = 0;
  let offset = 0;
  return argv.map((word) => {
    const within = [];
    for (let span = spans[next]; span && span.start < offset + word.length; span = spans[++next]) {
      if (span.end > offset)
        within.push({
          start: Math.max(span.start - offset, 0),
          end: Math.min(span.end - offset, word.length),
        });
      // It goes on in the next word.
      if (span.end > offset + word.length) break;
    }
    offset += word.length + 1;
    return maskSecrets(replaceSpans(word, within, () => MASK));
  });
}
