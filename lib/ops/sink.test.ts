import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { startTestServer } from "@/lib/server/testing/server";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { feedSink } from "./sink";

test.each(TEST_DIALECTS)(
  "on %s, a sink that fails midway still gets every record, and then only new ones",
  async (dialect) => {
    const { core, close } = await startTestServer({ dialect });
    const accepted: string[] = [];
    const statuses = [200, 503];
    const siem = createServer(async (request, response) => {
      const { records } = await json(request);
      const status = request.headers["webhook-signature"] ? (statuses.shift() ?? 200) : 401;
      if (status === 200) accepted.push(...records.map((record) => record.id));
      response.writeHead(status).end();
    }).listen(0, "127.0.0.1");
    await once(siem, "listening");
    onTestFinished(async () => {
      siem.close();
      await close();
    });
    const sink = { url: `http://127.0.0.1:${siem.address().port}`, secret: "0123456789abcdef" };
    const stored = async () =>
      (await core.db.auditRecord.findMany({ orderBy: { seq: "asc" } })).map((record) => record.id);

    await Promise.all(Array.from({ length: 1200 }, () => core.audit.record({ kind: "decision" })));
    await expect(feedSink(core, sink)).rejects.toThrow("503");
    expect(accepted).toHaveLength(500);
    await feedSink(core, sink);
    await core.audit.record({ kind: "decision" });
    await feedSink(core, sink);
    expect(accepted).toEqual(await stored());
  },
);
