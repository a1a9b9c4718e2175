import type { ReactNode } from "react";

export function DescriptionList({ children }: { children: ReactNode }): ReactNode {
  return <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-6 gap-y-2">{children}</dl>;
}

/** One row of a DescriptionList. It is left out when it has no value. */
export function Detail({ label, children }: { label: string; children?: ReactNode }): ReactNode {
  if (children === undefined || children === null || children === false || children === "") return null;
  return (
    <>
      <dt className="min-w-20 text-muted">{label}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}
