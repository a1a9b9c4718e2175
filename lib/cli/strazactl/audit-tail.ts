import { type Command, Option } from "commander";
import type { ApiClient } from "@/lib/api/router";
import { eachPage } from "@/lib/base/each-page";
import { Refusal } from "@/lib/base/errors";
import type { AuditRow } from "@/lib/reports/audit-records";
import type { AuditFilter } from "@/lib/reports/audit-search";
import { type Cell, cellText, type JsonOption, printJson, printList } from "../output";
import { connect } from "./connect";

type TailOptions = AuditFilter & JsonOption & { lines: number; follow?: boolean };

const COLUMNS: Record<string, (row: AuditRow) => Cell> = {
  AT: (row) => row.at,
  ID: (row) => row.id,
  USER: (row) => row.user,
  WHAT: (row) => (row.kind === "decision" ? row.effect : row.kind),
  RULE: (row) => row.rule,
  REF: (row) => row.ref,
  TARGET: (row) => row.summary ?? row.target,
};

/** The newest matching records, oldest first. The search ends at the first page with nothing wanted on it. */
async function newest(
  api: ApiClient,
  filter: AuditFilter,
  most: number,
  wanted = (_row: AuditRow): boolean => true,
): Promise<AuditRow[]> {
  const rows: AuditRow[] = [];
  for await (const page of eachPage((cursor) =>
    api.audit.search({ ...filter, cursor, limit: Math.min(most, 1000) }),
  )) {
    const fresh = page.filter(wanted);
    if (rows.push(...fresh) >= most || (page.length > 0 && fresh.length === 0)) break;
  }
  return rows.slice(0, most).reverse();
}

async function follow(
  api: ApiClient,
  filter: AuditFilter,
  first: AuditRow[],
  show: (row: AuditRow) => void,
): Promise<never> {
  // A machine's records arrive a little late, so what is new is told by its id and not by its time.
  const { LRUCache } = await import("lru-cache");
  const seen = new LRUCache<string, true>({ max: 100_000 });
  const showOnce = (row: AuditRow): void => {
    seen.set(row.id, true);
    show(row);
  };
  first.forEach(showOnce);
  const from = new Date((first[0]?.at.getTime() ?? Date.now()) + 1);
  for await (const topics of await api.changes.watch()) {
    if (!topics.includes("audit")) continue;
    (await newest(api, { ...filter, from }, 10_000, (row) => !seen.has(row.id))).forEach(showOnce);
  }
  throw new Refusal("SERVICE_UNAVAILABLE", "The server stopped. Run the command again once it is back.");
}

async function tail(
  { lines, follow: following, json, ...filter }: TailOptions,
  command: Command,
): Promise<void> {
  const api = await connect(command);
  const rows = await newest(api, filter, lines);
  if (!following) return printList({ json }, rows, COLUMNS);
  const asLine = (row: AuditRow): string =>
    Object.values(COLUMNS)
      .map((cell) => cellText(cell(row)))
      .join("  ");
  await follow(api, filter, rows, (row) => (json ? printJson(row, 0) : console.log(asLine(row))));
}

export function addTailCommand(audit: Command): void {
  audit
    .command("tail")
    .description("print the latest records")
    .option("-n, --lines <count>", "how many", Number, 20)
    .option("-f, --follow", "go on printing records as they arrive")
    .option("--user <name>", "only what this user did")
    .option("--session <id>", "only this session's")
    .option("--kind <kind>", "only kinds that start with this, such as approval.")
    .addOption(
      new Option("--effect <effect>", "only decisions with this effect").choices(["allow", "deny", "hold"]),
    )
    .option("--ref <ref>", "only those about this approval request")
    .option("--text <text>", "only those that mention this")
    .option("--json", "print JSON: an array, or with --follow a line for each record")
    .action(tail);
}
