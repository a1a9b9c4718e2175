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
  `(?<![A-Za-z\\d](?<!\\\\[nrt]|%[\\dA-F]{2}|\\s-p))(?:${VENDOR_PREFIXES.join("|")})([\\w-]{16}[\\w-]*)`,
  "g",
);
/** `npm_config_registry_url` and `sk-learn-from-scratch` have a key's prefix, and are words. */
const WORDS = /^(?:[a-z]{1,15}[_-]){1,30}[a-z]{1,15}$/;

/** Nothing may follow a dot at the end, or the token could be hiding a host's name. */
const END_OF_TOKEN = "(?![\\w-]|\\.\\w)";
const JWT = new RegExp(`(?<![\\w-])eyJ[\\w-]+\\.eyJ[\\w-]+\\.[\\w-]{10}[\\w-]*${END_OF_TOKEN}`, "g");
const SESSION_TOKEN = new RegExp(`(?<![\\w-])[\\w-]{86}\\.eyJ[\\w-]+${END_OF_TOKEN}`, "g");

/** One shell word's worth of a password: nothing that ends a word, expands or redirects. */
const PASSWORD = "[\\w!#%*+,.:=?^~@-]";
/** In each of these, the one group is the secret. */
const IN_CONTEXT = [
  // Up to the last `@` of the authority, so that the host always shows.
  /:\/\/[\w%.+~-]{0,200}:([\w!%*+,.:=^~@-]{1,500})@/dg,
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/\w{1,30}\/\w{1,30}\/(\w{16,64})/dg,
  new RegExp(
    `\\bcurl\\s[^\\n;&|]{0,300}?(?<=\\s)(?:-u ?|--user[ =])['"]?[\\w.@+-]{0,100}:(${PASSWORD}+)`,
    "dg",
  ),
  new RegExp(`\\b(?:mysql[a-z]{0,8}|mariadb|sshpass)\\s[^\\n;&|]{0,300}?(?<=\\s)-p['"]?(${PASSWORD}+)`, "dg"),
  new RegExp(`\\b(?:sshpass|docker login[^\\n;&|]{0,300}?) -p ['"]?(${PASSWORD}+)`, "dg"),
];
const BEARER = /\bBearer +([\w+/-]+=*)(?![\w.+/=-])/dgi;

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
  for (const match of text.matchAll(VENDOR_KEY)) if (!WORDS.test(String(match[1]))) yield wholeOf(match);
  if (text.includes("eyJ")) {
    for (const pattern of [JWT, SESSION_TOKEN])
      for (const match of text.matchAll(pattern)) yield wholeOf(match);
  }
  for (const pattern of IN_CONTEXT) for (const match of text.matchAll(pattern)) yield groupOf(match);
  for (const match of text.matchAll(BEARER)) if (isOpaque(String(match[1]))) yield groupOf(match);
  if (text.includes("PRIVATE KEY")) for (const block of text.matchAll(PRIVATE_KEY)) yield* keyLines(block);
}
