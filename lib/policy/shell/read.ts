import { forEachChild, parse, type SyntaxNode } from "unbash";
import type { Place } from "../paths";
import { readArguments } from "./arguments";
import { programName, programNamed } from "./programs";
import type { Reading } from "./types";

export function readShell(line: string, place: Place): Reading {
  const reading: Reading = { commands: [], pipelines: [], redirections: [], signals: [] };
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Script") reading.error ??= node.errors?.[0]?.message;
    if (node.type === "Command" && node.name) {
      const words = [node.name, ...node.args].map((word) => ({
        value: word.type === "Word" ? word.value : word.text,
        source: word.text,
        literal: false,
        glob: false,
      }));
      const program = programName(node.name.value);
      const args = readArguments(
        words.map((word) => word.value),
        programNamed(program),
      );
      reading.commands.push({
        words,
        program,
        args,
        computed: false,
        assignments: [],
        redirections: "",
        cwd: place.cwd,
        files: [],
        wrapper: undefined,
        guessed: false,
      });
    }
    forEachChild(node, visit);
  };
  visit(parse(line));
  return reading;
}
