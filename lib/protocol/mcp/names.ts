/** What the gateway is called in a harness's settings, and the server name of its built-in tools. */
export const GATEWAY_SERVER = "straza";

/** Model APIs take 64 characters, and a harness puts `mcp__straza__` in front. */
export const MAX_NAME_LENGTH = 64 - `mcp__${GATEWAY_SERVER}__`.length;

/** Harnesses turn dots and dashes into underscores. */
export const asHarnessSpells = (name: string): string => name.replace(/[.-]/g, "_");
