import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { plural } from "@/components/ui/format";
import { QueryState } from "@/components/ui/states";
import type { RequestDetail } from "@/lib/approvals/shapes";
import type { ShownCall } from "@/lib/approvals/shown";
import { ARGUMENTS_ABSENT, CAVEAT_TEXT } from "@/lib/approvals/wording";
import { CallSection, CallText, Labelled, MONO, ShowMore } from "./call-section";
import type { CallReading } from "./use-call";

function Places({ label, places }: { label: string; places: readonly string[] }): ReactNode {
  if (places.length === 0) return null;
  return (
    <Labelled label={label}>
      <span className={MONO}>
        <CallText>{places.join("\n")}</CallText>
      </span>
    </Labelled>
  );
}

function CallParts({ call, reading }: { call: ShownCall; reading: CallReading }): ReactNode {
  const { parts, paths, realPaths, directory } = call;
  const { sections, expand } = reading;
  const inArguments = new Set(parts.map((part) => part.type === "argument" && part.text));
  return (
    <>
      <Places label="File" places={paths.filter((path) => !inArguments.has(path))} />
      {sections.map((section, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a call's parts never move
        <CallSection key={position} section={section} onExpand={expand} />
      ))}
      {sections.length < parts.length && (
        <ShowMore
          onClick={expand}
        >{`Show ${plural(parts.length - sections.length, "more argument")}`}</ShowMore>
      )}
      {parts.length + paths.length === 0 && <p className="text-muted">The call has no arguments.</p>}
      <Places label="Leads to" places={realPaths} />
      <Places label="Directory" places={directory ? [directory] : []} />
    </>
  );
}

/** What would happen: the one thing that a person must read before deciding. */
export function CallPanel({ request, reading }: { request: RequestDetail; reading: CallReading }): ReactNode {
  const { call, query } = reading;
  return (
    <div className="relative grid grid-cols-1 gap-2.5">
      {request.caveats.map((caveat) => (
        <Callout key={caveat} tone="warning">
          {CAVEAT_TEXT[caveat]}
        </Callout>
      ))}
      {request.facts.map(({ label, value }) => (
        <Labelled key={label + value} label={<CallText>{label}</CallText>}>
          <span className="font-medium whitespace-pre-wrap wrap-anywhere">
            <CallText>{value}</CallText>
          </span>
        </Labelled>
      ))}
      <QueryState query={query}>
        {({ state }) => (
          <>
            {call && <CallParts call={call} reading={reading} />}
            {state === "outOfReach" ? (
              <Callout tone="warning" title="The arguments are out of reach">
                {ARGUMENTS_ABSENT[state]}
              </Callout>
            ) : (
              state in ARGUMENTS_ABSENT &&
              call?.parts[0]?.type !== "command" && <p className="text-muted">{ARGUMENTS_ABSENT[state]}</p>
            )}
          </>
        )}
      </QueryState>
      <div ref={reading.end} className="absolute bottom-0" />
    </div>
  );
}
