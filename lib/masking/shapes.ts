import { isOpaque, type Span } from "./values";

/** Secrets that are known by their own shape or by the syntax around them. */

const VENDOR_PREFIXES = [
  "cs_[a-z]{2,16}_",
  "sk-",
  "[sr]k_(?:live|test)_",
  "whsec_",
  "gh[pousr]_",
  "github_pat_",
  "gl(?:pat|rt|dt|sa)[_-]",
  "xox[a-z]-",
  "xapp-",
  "xai-",
  "gsk_",
  "hf_",
  "npm_",
  "pypi-",
  "do[opr]_v1_",
  "dckr_pat_",
  "shp(?:at|ca|pa|ss)_",
  "lin_api_",
  "ntn_",
  "AIza",
  "GOCSPX-",
  "AGE-SECRET-KEY-",
  "A[KS]IA",
  "ya29\\.",
  "hv[sb]\\.",
  "SG\\.[\\w-]{22}\\.",
];

// A key may follow an escape such as `\n` or `%20`, or mysql's `-p`, but never the rest of a word.
const VENDOR_KEY = new RegExp(
  `(?<![A-Za-z\\d](?<!\\\\[nrt]|%[\\dA-F]{2}|\\s-p))(?:${VENDOR_PREFIXES.join("|")})[\\w-]{16}[\\w-]*`,
  "g",
);
/** `npm_config_registry_url` and `sk-learn-from-scratch` have a key's prefix, and are words. */
const WORDS = /^(?!sk-(?:ant|proj|test|live)-|gh|xox)(?:[a-z]{1,15}[_-]){2,30}[a-z]{1,15}$/;
const LONG_WORD = /[\w-]{16}/;

/** Nothing may follow a dot at the end, or the token could be hiding a host's name. */
const END_OF_TOKEN = "(?![\\w-]|\\.\\w)";
const JWT = new RegExp(`(?<![\\w-])eyJ[\\w-]+\\.e[wy3][\\w-]+\\.[\\w-]{10}[\\w-]*${END_OF_TOKEN}`, "g");
const SESSION_TOKEN = new RegExp(`(?<![\\w-])[\\w-]{86}\\.eyJ[\\w-]+${END_OF_TOKEN}`, "g");

/** One shell word's worth of a password: nothing that ends a word, expands or redirects. */
const PASSWORD = "([\\w!#%*+,.:=?^~@-]+)";
/** The way from a program's name to one of its options. */
const OPTIONS = "\\s[^\\n;&|]{0,300}?(?<=\\s)";
/** In each pattern the one group is the secret. A hook starts for one call, so it compiles only those cued. */
const IN_CONTEXT: [cue: string, pattern: string][] = [
  // Up to the last `@` of the authority, so that the host always shows.
  ["@", "://[\\w%.+~-]{0,200}:((?:[\\w!%*+,.:=^~@-]|\\$\\$){1,500})@"],
  ["@", "https?://(\\w{20,200})@"],
  ["hooks.slack.com", "hooks\\.slack\\.com/[a-z]{8,9}/\\w{1,30}/\\w{1,30}/(\\w{16,64})"],
  ["curl", `\\bcurl${OPTIONS}(?:-u ?|--user[ =])['"]?[\\w.@+-]{0,100}:${PASSWORD}`],
  ["mysql", `\\bmysql[a-z]{0,8}${OPTIONS}-p['"]?${PASSWORD}`],
  ["sshpass", `\\bsshpass -p ?['"]?${PASSWORD}`],
  ["docker login", `\\bdocker login${OPTIONS}-p ['"]?${PASSWORD}`],
  ["redis-cli", `\\bredis-cli${OPTIONS}-a ['"]?${PASSWORD}`],
  [" pass:", `-pass(?:in|out)? pass:${PASSWORD}`],
  ["</", `<(?:[Pp]assword|[Ss]ecret|[Tt]oken|[Aa]piKey)>${PASSWORD}</`],
  ["earer ", "\\b[Bb]earer (\\w[\\w+-]{15}[\\w+-]*=*)(?![\\w.+/=-])"],
];

const PRIVATE_KEY = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(.*?)(?:-----END |$)/dgs;
const BASE64_LINE = /(?<![\w+/\\.-](?<!\\[nr]))[A-Za-z\d+/]+=*(?![\w+/=.-])/g;

function groupOf({ indices }: RegExpExecArray): Span {
  const [start = 0, end = 0] = indices?.[1] ?? [];
  return { start, end };
}

const wholeOf = ({ index, 0: text }: RegExpExecArray): Span => ({ start: index, end: index + text.length });

/** Only the lines that are random, since anything at all can be put between a key's two markers. */
function* keyLines(block: RegExpExecArray): Generator<Span> {
  const { start } = groupOf(block);
  for (const { index, 0: line } of String(block[1]).matchAll(BASE64_LINE)) {
    if (isOpaque(line) || /^[^=]{2,}=+$/.test(line))
      yield { start: start + index, end: start + index + line.length };
  }
}

export function* shapedSecrets(text: string): Generator<Span> {
  if (LONG_WORD.test(text)) {
    for (const match of text.matchAll(VENDOR_KEY)) if (!WORDS.test(match[0])) yield wholeOf(match);
  }
  if (text.includes("eyJ")) {
    for (const pattern of [JWT, SESSION_TOKEN])
      for (const match of text.matchAll(pattern)) yield wholeOf(match);
  }
  for (const [cue, pattern] of IN_CONTEXT) {
    if (text.includes(cue))
      for (const match of text.matchAll(new RegExp(pattern, "dg"))) yield groupOf(match);
  }
  if (text.includes("PRIVATE KEY")) for (const block of text.matchAll(PRIVATE_KEY)) yield* keyLines(block);
}
