/** Something wrong with a PolicySet, at a path below its `spec`. */
export interface Remark {
  severity: "error" | "warning";
  message: string;
  path: PropertyKey[];
  /** The line within the text at that path. */
  line?: number;
}

export const error = (message: string, ...path: PropertyKey[]): Remark => ({
  severity: "error",
  message,
  path,
});
export const warning = (message: string, ...path: PropertyKey[]): Remark => ({
  severity: "warning",
  message,
  path,
});
