import { diffLines } from "diff";
import type { Part } from "@/lib/approvals/shown";

/** A run of lines that a change treats alike. */
export interface Passage {
  change?: "added" | "removed";
  text: string;
}

/** One argument of a call, ready to draw. */
export interface Section {
  part: Part;
  passages: Passage[];
  /** How much was cut off. */
  hidden: { lines: number; characters: number };
}

const PREVIEW = { sections: 20, lines: 14, characters: 900 };
const PIECE_LINES = 200;
const DIFF_TIMEOUT_MS = 200;

function editPassages(before: string, after: string): Passage[] {
  // The last line then compares like any other.
  const changes = before && after && diffLines(`${before}\n`, `${after}\n`, { timeout: DIFF_TIMEOUT_MS });
  if (!changes) {
    const whole: Passage[] = [
      { change: "removed", text: before },
      { change: "added", text: after },
    ];
    return whole.filter(({ text }) => text !== "");
  }
  return changes.map(({ added, removed, value }) => ({
    change: added ? "added" : removed ? "removed" : undefined,
    text: value.slice(0, -1),
  }));
}

/** Each line keeps its sign, so that none of a file's lines can pass for a header of the patch. */
function patchPassages(patch: string): Passage[] {
  const passages: Passage[] = [];
  for (const line of patch.replace(/\n$/, "").split("\n")) {
    const change = line[0] === "+" ? "added" : line[0] === "-" ? "removed" : undefined;
    const last = passages.at(-1);
    if (last && last.change === change) last.text += `\n${line}`;
    else passages.push({ change, text: line });
  }
  return passages;
}

function passagesOf(part: Part): Passage[] {
  if (part.type === "edit") return editPassages(part.before, part.after);
  return part.type === "patch" ? patchPassages(part.text) : [{ text: part.text }];
}

/** Cuts a long passage at line ends, so that a browser lays out only the pieces that are on the screen. */
function inPieces(passage: Passage): Passage[] {
  const lines = passage.text.split("\n");
  return Array.from({ length: Math.ceil(lines.length / PIECE_LINES) }, (_, piece) => ({
    ...passage,
    text: lines.slice(piece * PIECE_LINES, (piece + 1) * PIECE_LINES).join("\n"),
  }));
}

function sizeOf(passages: readonly Passage[]): Section["hidden"] {
  const size = { lines: 0, characters: 0 };
  for (const { text } of passages) {
    size.lines += text.split("\n").length;
    size.characters += text.length;
  }
  return size;
}

function preview(passages: readonly Passage[]): Passage[] {
  const kept: Passage[] = [];
  let { lines, characters } = PREVIEW;
  for (const passage of passages) {
    if (lines <= 0 || characters <= 0) break;
    const head = passage.text.slice(0, characters).split("\n", lines);
    const text = head.join("\n");
    kept.push({ ...passage, text });
    if (text.length < passage.text.length) break;
    lines -= head.length;
    characters -= text.length;
  }
  return kept;
}

export const isShortened = ({ hidden }: Section): boolean => hidden.lines + hidden.characters > 0;

/** The parts of a call, whole or cut down to a preview that knows how much it leaves out. */
export function sectionsOf(parts: readonly Part[], whole: boolean): Section[] {
  return (whole ? parts : parts.slice(0, PREVIEW.sections)).map((part) => {
    const all = passagesOf(part).flatMap(inPieces);
    const passages = whole ? all : preview(all);
    const [total, shown] = [sizeOf(all), sizeOf(passages)];
    return {
      part,
      passages,
      hidden: { lines: total.lines - shown.lines, characters: total.characters - shown.characters },
    };
  });
}
