"use client";

import { type ReactNode, useMemo, useState } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { plural } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import { differingSpan, type Row, rowsOf } from "./diff-rows";

const FIRST_ROWS = 400;

const LOOKS = { "+": "bg-success-soft", "-": "bg-danger-soft", " ": "", gap: "bg-canvas" };

function Line({ row }: { row: Row }): ReactNode {
  const { sign, text } = row;
  const Text = sign === "+" ? "ins" : sign === "-" ? "del" : "span";
  const [from, to] = differingSpan(row);
  // A wrapped line goes on under its own indentation, which in YAML is its meaning.
  const hang = `${Math.min(Math.max(text.search(/\S/), 0) + 2, 16)}ch`;
  return (
    <Text
      className="min-w-0 whitespace-pre-wrap no-underline wrap-anywhere"
      style={{ paddingLeft: hang, textIndent: `-${hang}` }}
    >
      <VisibleText>{text.slice(0, from)}</VisibleText>
      <span className={cn("rounded-xs", sign === "+" ? "bg-success/20" : "bg-danger/20")}>
        <VisibleText>{text.slice(from, to)}</VisibleText>
      </span>
      <VisibleText>{text.slice(to)}</VisibleText>
    </Text>
  );
}

/** Lines wrap and hidden characters are spelled out, since this is what a publisher signs off on. */
export function Diff({ before, after }: { before: string | null; after: string | null }): ReactNode {
  const rows = useMemo(() => rowsOf(before ?? "", after ?? ""), [before, after]);
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? rows : rows.slice(0, FIRST_ROWS);
  return (
    <>
      <div className="font-mono text-xs/5">
        {shown.map((row) => (
          <div key={`${row.sign}${row.line}`} className={cn("flex pr-3", LOOKS[row.sign])}>
            <span aria-hidden className="w-10 shrink-0 pr-2 text-right text-muted select-none">
              {row.sign !== "gap" && row.line}
            </span>
            <span aria-hidden className="w-4 shrink-0 select-none">
              {row.sign !== "gap" && row.sign}
            </span>
            <Line row={row} />
          </div>
        ))}
      </div>
      {shown.length < rows.length && (
        <Button variant="ghost" className="w-full rounded-none border-t" onClick={() => setShowsAll(true)}>
          Show {plural(rows.length - shown.length, "more line")}
        </Button>
      )}
    </>
  );
}
