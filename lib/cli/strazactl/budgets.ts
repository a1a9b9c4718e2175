import { type Command, Option } from "commander";
import type { ApiClient } from "@/lib/api/router";
import { formatAmount, formatDollars } from "@/lib/budgets/amounts";
import { type JsonOption, printFields, printList } from "../output";
import { connect } from "./connect";

type SpendOptions = JsonOption & Parameters<ApiClient["budgets"]["breakdown"]>[0];
type HistoryOptions = JsonOption & { user?: string; session?: string };

export function addBudgetCommands(program: Command): void {
  const budgets = program.command("budgets").description("what model calls cost, against their limits");

  budgets
    .command("list")
    .description("list the budgets, each with its biggest spender")
    .option("--json", "print JSON")
    .action(async (options: JsonOption, command: Command) => {
      printList(options, await (await connect(command)).budgets.list(), {
        NAME: (budget) => budget.name,
        SCOPE: (budget) => budget.scope,
        PERIOD: (budget) => budget.period,
        SPENT: ({ standings: [top], unit }) => formatAmount(top?.spent ?? 0, unit),
        LIMIT: ({ standings: [top], unit, limit }) => formatAmount(top?.allowed ?? limit, unit),
        BY: ({ standings: [top] }) => top?.subject,
        "ON EXCEED": (budget) => budget.onExceed,
      });
    });

  budgets
    .command("show <name>")
    .description("show a budget, and who has spent the most of it")
    .option("--json", "print JSON")
    .action(async (name: string, options: JsonOption, command: Command) => {
      const budget = await (await connect(command)).budgets.get({ name });
      const amount = (value: number): string => formatAmount(value, budget.unit);
      const { scope, period, limit, onExceed } = budget;
      printFields(options, budget, {
        Name: name,
        Scope: scope,
        Period: period,
        Limit: amount(limit),
        "On exceed": onExceed,
      });
      if (options.json) return;
      console.log();
      printList(options, budget.standings, {
        WHO: (standing) => standing.subject || "everyone",
        SPENT: (standing) => amount(standing.spent),
        RESERVED: (standing) => amount(standing.reserved),
        RAISED: (standing) => amount(standing.raised),
        ALLOWED: (standing) => amount(standing.allowed),
      });
    });

  budgets
    .command("spend")
    .description("total the spend by user or by model")
    .addOption(new Option("--by <what>", "what to total by").choices(["user", "model"]).default("user"))
    .addOption(
      new Option("--period <period>", "which period").choices(["day", "month", "total"]).default("month"),
    )
    .option("--json", "print JSON")
    .action(async (options: SpendOptions, command: Command) => {
      printList(options, await (await connect(command)).budgets.breakdown(options), {
        NAME: (row) => row.name,
        COST: (row) => formatDollars(row.usd),
        TOKENS: (row) => row.tokens,
        CALLS: (row) => row.calls,
        UNPRICED: (row) => row.unpriced,
      });
    });

  const history = (name: string, description: string): Command =>
    budgets
      .command(name)
      .description(description)
      .option("--user <name>", "only this user's")
      .option("--session <id>", "only this session's")
      .option("--json", "print JSON");

  history("calls", "list the latest model calls").action(
    async (options: HistoryOptions, command: Command) => {
      printList(options, (await (await connect(command)).budgets.calls(options)).items, {
        AT: (call) => call.at,
        USER: (call) => call.user,
        MODEL: (call) => `${call.provider}/${call.model}`,
        INPUT: (call) => call.inputTokens,
        CACHED: (call) => call.cacheReadTokens,
        OUTPUT: (call) => call.outputTokens,
        COST: (call) => (call.usd === null ? "no price" : formatDollars(call.usd)),
        BASIS: (call) => call.basis,
      });
    },
  );

  history("runs", "list the latest runs").action(async (options: HistoryOptions, command: Command) => {
    printList(options, (await (await connect(command)).budgets.runs(options)).items, {
      SESSION: (run) => run.session,
      USER: (run) => run.user,
      PROGRAM: (run) => run.program,
      SPENT: (run) => formatDollars(run.usd),
      LIMIT: (run) => run.allowed && formatDollars(run.allowed),
      STARTED: (run) => run.startedAt,
      ENDED: (run) => run.endedAt,
    });
  });
}
