import type { Action } from "../action";
import { END } from "../key-index";
import { interpreterNamed, namesOf } from "../shell/programs";
import type { Field, Scene } from "./field";
import { hasWildcard, literalPrefix } from "./glob";
import { compilePattern, regexOf } from "./pattern";

/** The start that every name matching the pattern has, once `END` is added to the name. */
export function nameKey(pattern: string): string {
  if (regexOf(pattern) !== undefined) return "";
  return hasWildcard(pattern) ? literalPrefix(pattern) : pattern + END;
}

export function toolNameOf({ tool }: Action, { event }: Scene): string | undefined {
  return tool === "mcp.call" || tool === "other" ? event.toolName : undefined;
}

export const toolNameField: Field = {
  compile(pattern) {
    const matches = compilePattern(pattern);
    const test = (action: Action, scene: Scene): boolean => {
      const name = toolNameOf(action, scene);
      return name !== undefined && matches(name);
    };
    return { restricts: test, grants: test };
  },
  keys: (pattern) => [["toolName", nameKey(pattern)]],
  probe(action, scene, probe) {
    const name = toolNameOf(action, scene);
    if (name !== undefined) probe.prefixesOf("toolName", name + END);
  },
};

function interpretersOf({ command }: Action): string[] {
  if (!command || command.standing === "guessed" || !interpreterNamed(command.program)) return [];
  return command.program === "nodejs" ? ["nodejs", "node"] : namesOf(command.program);
}

export const interpreterField: Field = {
  compile(pattern) {
    const matches = compilePattern(pattern);
    return {
      restricts: (action) => interpretersOf(action).some(matches),
      grants(action) {
        const [name] = interpretersOf(action);
        const asWritten =
          action.command?.assignments.length === 0 && action.command.words[0]?.source === name;
        return name !== undefined && asWritten && matches(name);
      },
    };
  },
  keys: (pattern) => [["interpreter", nameKey(pattern)]],
  probe(action, _, probe) {
    if (!probe.index.interpreter) return;
    for (const name of interpretersOf(action)) probe.prefixesOf("interpreter", name + END);
  },
};
