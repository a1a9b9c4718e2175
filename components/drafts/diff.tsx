"use client";

import { structuredPatch } from "diff";
import { type ReactNode, useMemo, useState } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { plural } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";

const FIRST_ROWS = 400;
const DIFF_TIMEOUT_MS = 1000;

interface Row {
  sign: "+" | "-" | " " | "gap";
  /** In the old text for a removed line, and otherwise in the new. */
  line: number;
  text: string;
}

const LOOKS = { "+": "bg-success-soft", "-": "bg-danger-soft", " ": "", gap: "bg-canvas" };

function wholly(sign: Row["sign"], text: string): Row[] {
  return text === ""
    ? []
    : text
        .trimEnd()
        .split("\n")
        .map((line, index) => ({ sign, line: index + 1, text: line }));
}

function rowsOf(before: string, after: string): Row[] {
  const patch =
    before &&
    after &&
    structuredPatch("", "", before, after, undefined, undefined, { context: 3, timeout: DIFF_TIMEOUT_MS });
  if (!patch) return [...wholly("-", before), ...wholly("+", after)];
  return patch.hunks.flatMap(({ lines, oldStart, newStart }, index) => {
    let [oldLine, newLine] = [oldStart - 1, newStart - 1];
    const rows = lines.map((line): Row => {
      const sign = line[0] as Row["sign"];
      if (sign !== "+") oldLine++;
      if (sign !== "-") newLine++;
      return { sign, line: sign === "-" ? oldLine : newLine, text: line.slice(1) };
    });
    return index === 0 ? rows : [{ sign: "gap", line: newStart, text: "⋯" }, ...rows];
  });
}

/** Lines wrap and hidden characters are spelled out, since this is what a publisher signs off on. */
export function Diff({ before, after }: { before: string | null; after: string | null }): ReactNode {
  const rows = useMemo(() => rowsOf(before ?? "", after ?? ""), [before, after]);
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? rows : rows.slice(0, FIRST_ROWS);
  return (
    <>
      <div className="font-mono text-xs/5">
        {shown.map(({ sign, line, text }) => {
          const Text = sign === "+" ? "ins" : sign === "-" ? "del" : "span";
          return (
            <div key={`${sign}${line}`} className={cn("flex pr-3", LOOKS[sign])}>
              <span aria-hidden className="w-10 shrink-0 pr-2 text-right text-muted select-none">
                {sign !== "gap" && line}
              </span>
              <span aria-hidden className="w-4 shrink-0 select-none">
                {sign !== "gap" && sign}
              </span>
              <Text className="min-w-0 whitespace-pre-wrap no-underline wrap-anywhere">
                <VisibleText>{text}</VisibleText>
              </Text>
            </div>
          );
        })}
      </div>
      {shown.length < rows.length && (
        <Button variant="ghost" className="w-full rounded-none border-t" onClick={() => setShowsAll(true)}>
          Show {plural(rows.length - shown.length, "more line")}
        </Button>
      )}
    </>
  );
}
