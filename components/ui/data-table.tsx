"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import type { MouseEvent, ReactNode } from "react";
import { cn } from "./cn";

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** Takes the spare width and cuts its text to one line. Other columns are as wide as their content. */
  grow?: boolean;
  align?: "right";
  /** On a phone a row is a small card. A value there follows its header, unless it is `bare` or `hidden`. */
  phone?: "bare" | "hidden";
}

interface DataTableProps<Row> {
  label: string;
  /** The first column names the row, and is its link or button. */
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row) => string | number;
  rowHref?: (row: Row) => string;
  onOpen?: (row: Row) => void;
  /** The row that keyboard shortcuts act on. */
  isActive?: (row: Row) => boolean;
  /** Buttons or a Menu at the end of each row. */
  actions?: (row: Row) => ReactNode;
}

const CELL = "md:px-3 md:first:pl-4 md:last:pr-4 xl:px-4";

function cellClasses<Row>(column: Column<Row>, first: boolean): string {
  return cn(
    CELL,
    "min-w-0 max-md:wrap-anywhere max-md:empty:hidden md:h-10 md:py-1.5 md:whitespace-nowrap",
    column.grow && "md:w-full md:max-w-0 md:min-w-44 md:truncate",
    column.align === "right" && "tabular-nums md:text-right",
    column.phone === "hidden" && "max-md:hidden",
    first ? "max-md:flex-1" : "max-md:order-2 max-md:mt-1.5 max-md:text-xs",
    !first &&
      !column.phone &&
      "max-md:before:mr-1.5 max-md:before:text-muted max-md:before:content-[attr(data-header)]",
  );
}

/** Whether a click was meant for the row, rather than for a control in it, a dialog above it or a selection. */
function isRowClick({ target, currentTarget }: MouseEvent): boolean {
  if (!(target instanceof Element) || !currentTarget.contains(target)) return false;
  return !target.closest("a, button, input, label, select") && getSelection()?.type !== "Range";
}

export function DataTable<Row>(props: DataTableProps<Row>): ReactNode {
  const { label, columns, rows, rowKey, rowHref, onOpen, isActive, actions } = props;
  const router = useRouter();
  const open = rowHref ? (row: Row): void => router.push(rowHref(row)) : onOpen;

  function opener(row: Row, content: ReactNode): ReactNode {
    if (rowHref) {
      return (
        <Link href={rowHref(row)} prefetch={false} className="font-medium">
          {content}
        </Link>
      );
    }
    if (!onOpen) return content;
    return (
      <button
        type="button"
        className="max-w-full text-left align-middle md:truncate"
        onClick={() => onOpen(row)}
      >
        {content}
      </button>
    );
  }

  return (
    <div className="relative overflow-x-auto rounded-lg border bg-surface shadow-card in-data-card:rounded-none in-data-card:border-0 in-data-card:shadow-none">
      <table aria-label={label} className="w-full max-md:block">
        <thead className="border-b text-left text-xs whitespace-nowrap text-muted max-md:hidden">
          <tr>
            {columns.map(({ header, align }) => (
              <th key={header} scope="col" className={cn(CELL, "h-9 font-medium", align && "text-right")}>
                {header}
              </th>
            ))}
            {actions && (
              <th scope="col">
                <span className="sr-only">Actions</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody className="divide-y max-md:block">
          {rows.map((row) => (
            <tr
              key={rowKey(row)}
              aria-current={isActive?.(row) || undefined}
              onClick={open && ((event) => isRowClick(event) && open(row))}
              className={cn(
                "flex-wrap items-center gap-x-3 aria-[current]:bg-canvas aria-[current]:shadow-[inset_2px_0_var(--color-accent-solid)] max-md:flex max-md:px-4 max-md:py-3",
                // On a phone this ends the first line, which holds the row's name and its actions.
                "max-md:after:order-1 max-md:after:w-full",
                open && "cursor-pointer hover:bg-canvas",
              )}
            >
              {columns.map((column, position) => (
                <td
                  key={column.header}
                  data-header={column.header}
                  className={cellClasses(column, position === 0)}
                >
                  {position === 0 ? opener(row, column.cell(row)) : column.cell(row)}
                </td>
              ))}
              {actions && (
                <td className="max-md:-mt-0.5 md:w-0 md:px-3">
                  <div className="flex items-center justify-end gap-1.5">{actions(row)}</div>
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
