import { ExactNumber, isObject, type JsonObject } from "@/lib/base/json";

/** The stateless revision repeats parts of a request in HTTP headers, for proxies to route by. */

const WRAPPED = /^=\?base64\?(.*)\?=$/;
const PRINTABLE = /^[!-~](?:[ -~]*[!-~])?$/;

function encodeHeader(value: string): string {
  return PRINTABLE.test(value) && !WRAPPED.test(value)
    ? value
    : `=?base64?${Buffer.from(value).toString("base64")}?=`;
}

export function decodeHeader(value: string): string {
  const wrapped = WRAPPED.exec(value)?.[1];
  return wrapped === undefined ? value : Buffer.from(wrapped, "base64").toString();
}

const NAME_FIELDS = new Map([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
]);

/** `Mcp-Method` and `Mcp-Name`, as they must be for this request. */
export function routingHeaders(method: string, params: JsonObject): Record<string, string> {
  const field = NAME_FIELDS.get(method);
  const name = field && params[field];
  const headers = { "mcp-method": encodeHeader(method) };
  return typeof name === "string" ? { ...headers, "mcp-name": encodeHeader(name) } : headers;
}

/** An argument that a tool's schema marks with `x-mcp-header`. */
export interface MirroredArgument {
  header: string;
  path: readonly string[];
}

export function mirroredArguments(schema: unknown, path: readonly string[] = []): MirroredArgument[] {
  if (!isObject(schema)) return [];
  const name = schema["x-mcp-header"];
  if (typeof name === "string" && /^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
    return [{ header: `mcp-param-${name.toLowerCase()}`, path }];
  }
  const properties = isObject(schema.properties) ? Object.entries(schema.properties) : [];
  return properties.flatMap(([key, property]) => mirroredArguments(property, [...path, key]));
}

export function argumentHeaders(
  mirrored: readonly MirroredArgument[],
  args: unknown,
): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const { header, path } of mirrored) {
    const found = path.reduce((parent, key) => (isObject(parent) ? parent[key] : undefined), args);
    const value = found instanceof ExactNumber ? Number(found) : found;
    if (["string", "number", "boolean"].includes(typeof value)) headers[header] = encodeHeader(String(value));
  }
  return headers;
}
