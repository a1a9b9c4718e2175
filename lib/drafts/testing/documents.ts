import { stringify } from "yaml";

/** One document as a person would write it, ready to be followed by another. */
export const yamlOf = (kind: string, name: string, spec: object) =>
  `---\n${stringify({ apiVersion: "straza.dev/v1beta1", kind, metadata: { name }, spec })}`;

export const denyRule = (id: string, ...denyPatterns: string[]) => ({
  id,
  tools: ["shell.exec"],
  command: { denyPatterns },
});

export const holdRule = (id: string, ...allowPatterns: string[]) => ({
  id,
  tools: ["shell.exec"],
  command: { allowPatterns },
  mode: "approve",
});

export const policyYaml = (name: string, ...rules: object[]) => yamlOf("PolicySet", name, { rules });
