import { unescape as decodePercents } from "node:querystring";
import { domainToASCII } from "node:url";
import { cleanPath } from "../paths";
import type { Field, Pattern } from "./field";
import { compileGlob, hasWildcard } from "./glob";
import { compileRegex, regexOf } from "./pattern";

interface Address {
  scheme: string;
  host: string;
  /** Empty for the scheme's default. */
  port: string;
  path: string;
  query: string;
}

const DEFAULT_PORTS: Record<string, string> = { http: "80", https: "443", ws: "80", wss: "443", ftp: "21" };
const PATTERN = /^(?:([^:/]+):\/\/)?(\[[^\]]*\]|[^:/@\s]*)(?::(\d+|\*))?(\/.*)?$/s;

/** An IPv6 address can stand for an IPv4 one. */
function withoutMapping(host: string): string {
  const groups = /^\[::ffff:(\w+):(\w+)\]$/
    .exec(host)
    ?.slice(1)
    .map((group) => Number.parseInt(group, 16));
  return groups?.flatMap((group) => [group >> 8, group & 255]).join(".") ?? host;
}

function addressOf(text: string): Address | undefined {
  const hasScheme = /^\s*(?:[a-z][a-z\d+.-]*:[/\\]|https?:)/i.test(text);
  const url = URL.parse(hasScheme ? text : `https://${text.trim()}`);
  if (!url) return undefined;
  const host = withoutMapping(url.hostname.toLowerCase().replace(/\.$/, ""));
  return { scheme: url.protocol.slice(0, -1), host, port: url.port, path: url.pathname, query: url.search };
}

/** The path as a server that decodes before it routes would see it. */
const decodedPath = ({ path }: Address): string =>
  cleanPath(decodePercents(path)).replace(/(?<=[^/])$/, path.endsWith("/") ? "/" : "");

const textOf = ({ scheme, host, port }: Address, path: string): string =>
  `${scheme}://${host}${port && `:${port}`}${path}`;

function partsOf(pattern: string): { scheme: string; host: string; port?: string; path?: string } {
  const [matched, scheme = "*", typed = "", port, path] = PATTERN.exec(pattern) ?? [];
  if (!matched) throw new Error("write it as scheme://host/path, where only the host is required");
  const host = typed.toLowerCase().replace(/\.$/, "");
  const canonical = hasWildcard(host) ? domainToASCII(host) : addressOf(host)?.host;
  return { scheme: scheme.toLowerCase(), host: canonical || host, port, path };
}

type AddressTest = (address: Address, path: string) => boolean;

function compileParts(pattern: string, broadly: boolean): AddressTest {
  const { scheme, host, port, path = "*" } = partsOf(pattern);
  const schemeMatches = compileGlob(scheme);
  const hostMatches = compileGlob(host);
  const pathMatches = compileGlob(decodePercents(broadly ? path.toLowerCase() : path));
  const anyPort = port === "*" || (port === undefined && (broadly || host === "*"));
  const seesQuery = /\?.*=/.test(path);
  return (address, decoded) => {
    const subject = seesQuery ? decoded + decodePercents(address.query) : decoded;
    const portMatches =
      anyPort || (port ?? "") === address.port || port === (address.port || DEFAULT_PORTS[address.scheme]);
    if (!schemeMatches(address.scheme) || !hostMatches(address.host) || !portMatches) return false;
    if (!broadly) return pathMatches(subject);
    const lower = subject.toLowerCase();
    return [lower, `${lower}/`, lower.replace(/\/$/, "")].some(pathMatches);
  };
}

function compileUrl(pattern: string, broadly: boolean): AddressTest {
  const expression = regexOf(pattern);
  if (expression === undefined) return compileParts(pattern, broadly);
  const matches = compileRegex(expression, broadly);
  return (address, path) =>
    matches(textOf(address, path)) || (broadly && matches(textOf(address, path + address.query)));
}

const reversed = (text: string): string => [...text].reverse().join("");

export const urlField: Field = {
  compile(pattern): Pattern {
    const broad = compileUrl(pattern, true);
    const narrow = compileUrl(pattern, false);
    return {
      // An address that cannot be parsed could lead anywhere.
      restricts: ({ urls, command }) =>
        urls
          .map(addressOf)
          .some((it) => (it ? broad(it, decodedPath(it)) || broad(it, decodePercents(it.path)) : !command)),
      grants({ urls, command }, _, item) {
        const address = command ? undefined : addressOf(urls[item] ?? "");
        return address !== undefined && narrow(address, decodedPath(address));
      },
    };
  },
  itemCount: ({ urls }) => urls.length,
  // Hosts vary at their start, so they are keyed from their end.
  keys: (pattern) => [
    [
      "host",
      regexOf(pattern) === undefined ? reversed(partsOf(pattern).host.split(/[*?]/).at(-1) ?? "") : "",
    ],
  ],
  probe({ urls }, _, probe) {
    if (!probe.index.host) return;
    for (const address of urls.map(addressOf)) {
      if (address) probe.prefixesOf("host", reversed(address.host));
      else probe.extensionsOf("host", "");
    }
  },
};
