import type { Action } from "../action";
import { END } from "../key-index";
import { interpreterNamed, namesOf } from "../shell/programs";
import type { Field, Pattern, Scene } from "./field";
import { literalPrefix, type Matcher } from "./glob";
import { compilePattern, isLiteral, regexOf } from "./pattern";

/** The start that every name matching the pattern has, once `END` is added to the name. */
export function nameKey(pattern: string): string {
  if (regexOf(pattern) !== undefined) return "";
  return isLiteral(pattern) ? pattern + END : literalPrefix(pattern);
}

export function toolNameOf({ tool }: Action, { event }: Scene): string | undefined {
  return tool === "mcp.call" || tool === "other" ? event.toolName : undefined;
}

class ToolNamePattern implements Pattern {
  /** Most patterns are a plain name, which needs no matcher. */
  readonly #matches: Matcher | undefined;

  constructor(private readonly pattern: string) {
    this.#matches = isLiteral(pattern) ? undefined : compilePattern(pattern);
  }

  restricts(action: Action, scene: Scene): boolean {
    const name = toolNameOf(action, scene);
    return name !== undefined && (this.#matches?.(name) ?? name === this.pattern);
  }

  grants(action: Action, scene: Scene): boolean {
    return this.restricts(action, scene);
  }
}

export const toolNameField: Field = {
  compile: (pattern) => new ToolNamePattern(pattern),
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
