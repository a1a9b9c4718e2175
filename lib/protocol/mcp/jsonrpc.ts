export const RPC_ERROR = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  resourceNotFound: -32002,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
} as const;

/** How a request ended. `json` is the text of that member of the response. */
export interface Answer {
  kind: "result" | "error";
  json: string;
}

export const result = (value: object): Answer => ({ kind: "result", json: JSON.stringify(value) });

export const failure = (code: number, message: string, data?: unknown): Answer => ({
  kind: "error",
  json: JSON.stringify({ code, message, data }),
});

export const toolError = (text: string): Answer =>
  result({ content: [{ type: "text", text }], isError: true });

/** Here and below, `id` and `params` are JSON text. */
export const responseText = (id: string, { kind, json }: Answer): string =>
  `{"jsonrpc":"2.0","id":${id},"${kind}":${json}}`;

export const requestText = (id: string, method: string, params = "{}"): string =>
  `{"jsonrpc":"2.0","id":${id},"method":${JSON.stringify(method)},"params":${params}}`;

export const notificationText = (method: string, params?: string): string =>
  `{"jsonrpc":"2.0","method":${JSON.stringify(method)}${params ? `,"params":${params}` : ""}}`;
