import { ChevronsUpDown } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { plural } from "@/components/ui/format";
import { CommandText } from "@/components/ui/visible-text";
import { MASK } from "@/lib/masking/mask";
import { isShortened, type Passage, type Section } from "./passages";

/** A value this short sits beside its name. */
const INLINE_LENGTH = 120;

/** Text this long is laid out only when it nears the screen. Until then it takes a screenful of room. */
const LAZY_LENGTH = 2000;
const LAZY = "[contain-intrinsic-height:auto_100vh] [content-visibility:auto]";

const CHANGE = {
  added: { Tag: "ins", sign: "+", tint: "bg-success-soft", ink: "text-success" },
  removed: { Tag: "del", sign: "−", tint: "bg-danger-soft", ink: "text-danger" },
} as const;

/** An agent's text, with hidden characters spelled out and masks set apart. */
export function CallText({ children }: { children: string }): ReactNode {
  return children.split(MASK).map((text, position) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a piece has no identity but its position
    <Fragment key={position}>
      {position > 0 && (
        <span
          title="Looks like a secret"
          className="rounded bg-accent-soft px-0.5 whitespace-nowrap text-accent"
        >
          {MASK}
        </span>
      )}
      <CommandText>{text}</CommandText>
    </Fragment>
  ));
}

/** Left to right whatever the script, so that right-to-left letters cannot reorder what is around them. */
export const MONO = "font-mono whitespace-break-spaces wrap-anywhere [unicode-bidi:bidi-override]";

function PassageLines({ passage, gutter }: { passage: Passage; gutter: boolean }): ReactNode {
  const change = passage.change && CHANGE[passage.change];
  const Tag = change?.Tag ?? "div";
  return (
    <div className={cn("flex px-3", change?.tint, passage.text.length > LAZY_LENGTH && LAZY)}>
      {gutter && (
        <span aria-hidden className={cn("w-4 shrink-0 font-mono select-none", change?.ink)}>
          {change?.sign}
        </span>
      )}
      <Tag className={cn("block min-h-lh min-w-0 no-underline", MONO)}>
        <CallText>{passage.text}</CallText>
      </Tag>
    </div>
  );
}

export function ShowMore({ onClick, children }: { onClick: () => void; children: string }): ReactNode {
  return (
    <button
      type="button"
      onClick={onClick}
      className="flex h-9 w-full items-center justify-center gap-1.5 bg-warning-soft font-medium text-warning -outline-offset-2"
    >
      <ChevronsUpDown />
      {children}
    </button>
  );
}

export function Labelled({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-[minmax(0,5.75rem)_minmax(0,1fr)] gap-x-3 sm:grid-cols-[minmax(0,8rem)_minmax(0,1fr)]">
      <span className="text-muted wrap-anywhere">{label}</span>
      <span>{children}</span>
    </div>
  );
}

export function CallSection({ section, onExpand }: { section: Section; onExpand: () => void }): ReactNode {
  const { part, passages, hidden } = section;
  const name = part.type === "argument" && (
    <span className="font-mono">
      <CallText>{part.name}</CallText>
    </span>
  );
  if (part.type === "argument" && part.text.length <= INLINE_LENGTH && !part.text.includes("\n")) {
    return (
      <Labelled label={name}>
        <span className={cn(MONO, "font-medium")}>
          <CallText>{part.text || '""'}</CallText>
        </span>
      </Labelled>
    );
  }
  return (
    <div className="grid gap-1">
      {name && <p className="text-muted wrap-anywhere">{name}</p>}
      <div className="overflow-hidden rounded-lg border bg-canvas">
        <div
          className={cn(
            "py-2",
            part.type === "command" ? "py-3 text-[0.9375rem]/6 font-medium" : "text-xs/5",
          )}
        >
          {passages.map((passage, position) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a passage has no identity but its position
            <PassageLines key={position} passage={passage} gutter={part.type === "edit"} />
          ))}
        </div>
        {isShortened(section) && (
          <ShowMore onClick={onExpand}>
            {`Show ${hidden.lines > 0 ? plural(hidden.lines, "more line") : plural(hidden.characters, "more character")}`}
          </ShowMore>
        )}
      </div>
      {part.type === "edit" && part.changesSecret && (
        <p className="text-xs text-warning">This edit changes a masked value.</p>
      )}
    </div>
  );
}
