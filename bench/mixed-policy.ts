import { document } from "@/e2e/support/documents";

/** Rules on commands, paths and tools. One in ten is about the echo server, and one in a hundred reads echo's arguments. */
function rules(count: number) {
  return Array.from({ length: count }, (_, index) => {
    const id = `rule-${index}`;
    const onEcho = { id, tools: ["mcp.call"], apps: ["echo"] };
    if (index % 100 === 0) {
      return {
        ...onEcho,
        toolNames: { deny: ["echo"] },
        when: [{ arg: "message", matches: `secret-${index}*` }],
      };
    }
    if (index % 10 === 0) return { ...onEcho, toolNames: { deny: [`delete_${index}_*`] } };
    if (index % 3 === 0)
      return { id, tools: ["mcp.call"], apps: [`app-${index % 40}`], toolNames: { deny: [`drop_${index}`] } };
    if (index % 3 === 1)
      return { id, tools: ["shell.exec"], command: { denyPatterns: [`tool${index} --force*`] } };
    return { id, tools: ["file.write"], paths: { deny: [`/srv/${index}/**`] } };
  });
}

export const mixedPolicy = (count: number): string => document("PolicySet", "rules", { rules: rules(count) });
