import type { PrismaPg } from "@prisma/adapter-pg";
import type { SqlDriverAdapterFactory, SqlQuery, Transaction } from "@prisma/driver-adapter-utils";
import { Mutex } from "async-mutex";

/**
 * Prisma sends the parts of a large `createMany` all at once, which pg is withdrawing, and an operation that
 * outlasts its transaction goes on over a connection that is no longer its own. PostgreSQL answers the
 * COMMIT of a transaction in which a statement failed by rolling it back, and reports no error.
 */
function guard(transaction: Transaction): Transaction {
  const turn = new Mutex();
  let state: "open" | "failed" | "ended" = "open";
  const inTurn =
    <T>(send: (query: SqlQuery) => Promise<T>) =>
    (query: SqlQuery): Promise<T> =>
      turn.runExclusive(async () => {
        const before = state;
        if (before === "ended") throw new Error("The transaction has ended.");
        if (query.sql === "COMMIT" || query.sql === "ROLLBACK") state = "ended";
        const result = await send(query).catch((error) => {
          if (state === "open") state = "failed";
          throw error;
        });
        if (before === "failed" && query.sql === "COMMIT")
          throw new Error("The transaction was rolled back, as one of its statements had failed.");
        return result;
      });
  transaction.queryRaw = inTurn(transaction.queryRaw.bind(transaction));
  transaction.executeRaw = inTurn(transaction.executeRaw.bind(transaction));
  return transaction;
}

export function withGuardedTransactions(factory: PrismaPg): SqlDriverAdapterFactory {
  return {
    provider: factory.provider,
    adapterName: factory.adapterName,
    async connect() {
      const adapter = await factory.connect();
      const start = adapter.startTransaction.bind(adapter);
      adapter.startTransaction = async (isolation) => guard(await start(isolation));
      return adapter;
    },
  };
}
