import type { JsonObject } from "@/lib/base/json";
import type { Moment } from "../harness";
import type { SettingsFile } from "./file";
import type { KeyPath } from "./syntax";

/** Whose settings: one person's, or the system's, which lie under `root`. */
export type Scope = { managed: false } | { managed: true; root: string; platform: "linux" | "darwin" };

/** A table of MCP servers by name. */
export interface ServerTable {
  file: SettingsFile;
  at: KeyPath;
}

/** A harness's settings files in one scope, read from the disk. */
export interface OpenSettings {
  hooks: SettingsFile;
  servers: ServerTable;
  /** Every file that may change, in the order in which to write them. */
  files: SettingsFile[];
  /** Runs a change of our hooks, and does whatever else the harness needs before it runs them. */
  aroundHookChange?(change: () => void): void;
  /** What keeps the harness from running our hooks although they are listed, with its fix. */
  obstacles(): string[];
}

/** All that differs between harnesses in how they are set up. */
export interface HarnessSettings {
  title: string;
  /** The directory whose presence shows that the person uses the harness. */
  directory(): string;
  hooksPath(scope: Scope): string;
  open(scope: Scope): OpenSettings;
  /** A handler's fields beside its command. `forwarded` are the variables that must reach it. */
  handler(moment: Moment, timeoutSeconds: number, forwarded: string[]): JsonObject;
  /** The same for the gateway's entry. */
  gateway(timeoutSeconds: number, forwarded: string[]): JsonObject;
  /** The MCP servers that a project adds or replaces, for a session in these directories. */
  projectServers(directories: string[], user: OpenSettings): ServerTable[];
  /** What turns the hooks of a scope off from another file, for a session in that directory, with its fix. */
  overrides?(scope: Scope, installed: OpenSettings, cwd: string): string[];
  /** The names, or patterns for them, of the MCP servers that come with plugins, extensions or an account. */
  addOnServers(user: OpenSettings): string[];
}
