import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allPages } from "@/lib/base/each-page";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { RECORDS_READ } from "./audit-search";
import { updateTallies } from "./tallies";

const HOUR = 3_600_000;
const START = Date.now() - 5 * HOUR;
const FORMULA = '=HYPERLINK("x"), 100% a_b\nSecond Line';

/** More records than one request reads, three to a millisecond so that pages end among equal times. */
const entries = Array.from({ length: RECORDS_READ + 2000 }, (_, n) => ({
  id: `r${String(n).padStart(6, "0")}`,
  at: START + Math.floor(n / 3),
  kind: "decision",
  user: n % 4000 === 1 ? "rare" : "busy",
  session: `s${n % 500}`,
  effect: n % 1000 === 1 ? "deny" : "allow",
  rule: n % 2000 === 1 ? "guard/no-force" : undefined,
  details: {
    event: { command: n === 1 ? FORMULA : `echo ${n} 1000 axb` },
    observed:
      n % 3000 === 0 ? [{ effect: "deny", rule: { setName: "trial", ruleId: "no-echo" } }] : undefined,
  },
}));

describe.each(TEST_DIALECTS)("on %s", (dialect) => {
  let server: TestServer;
  const find = async (filter) =>
    (await allPages((cursor) => server.admin.audit.search({ ...filter, cursor, limit: 5 }))).map(
      ({ id }) => id,
    );
  async function download(query) {
    const { secret } = await server.admin.tokens.create({ user: "admin", kind: "api" });
    return fetch(`${server.url}/api/v1/audit/download?${query}`, {
      headers: { authorization: `Bearer ${secret}` },
    });
  }

  beforeAll(async () => {
    server = await startTestServer({ dialect });
    await Promise.all(entries.map((entry) => server.core.audit.record(entry)));
  });
  afterAll(() => server.close());

  test.each([
    [{ effect: "deny" }, (entry) => entry.effect === "deny"],
    [{ user: "rare", effect: "deny" }, (entry) => entry.user === "rare"],
    [{ session: "s1", user: "busy" }, (entry) => entry.session === "s1" && entry.user === "busy"],
    [{ rule: "guard/no-force", kind: "dec" }, (entry) => entry.rule],
    [{ user: "busy", text: "ECHO 7 " }, (entry) => entry.id === "r000007"],
    [{ text: "no-force" }, (entry) => entry.rule],
    [{ from: new Date(START + 2), to: new Date(START + 6) }, ({ at }) => at >= START + 2 && at < START + 6],
  ])("paging through %j gives what a plain scan gives", async (filter, matches) => {
    expect(await find(filter)).toEqual(
      entries
        .filter(matches)
        .map(({ id }) => id)
        .reverse(),
    );
  });

  test.each(["100%", "a_b", '("x")', "b\nsecond line"])(
    "%j is searched for as it is written",
    async (text) => {
      expect(await find({ text })).toEqual(["r000001"]);
    },
  );

  test("one request reads a bounded stretch, and says where to go on", async () => {
    expect(await server.admin.audit.search({ text: "hyperlink" })).toEqual({
      items: [],
      nextCursor: expect.any(String),
    });
    await expect(server.admin.audit.search({ cursor: "nonsense" })).rejects.toThrow("not a cursor");
    await expect(server.admin.audit.search({ text: "\0" })).rejects.toThrow("NUL");
  });

  test("a CSV keeps an agent's command from running as a formula, and the download is audited", async () => {
    const response = await download("format=csv&user=rare");
    expect(response.headers.get("content-type")).toContain("text/csv");
    const rows = (await response.text()).trimEnd().split("\r\n");
    expect(rows).toHaveLength(4);
    expect(rows[3]).toContain(`,"'=HYPERLINK(""x""), 100% a_b\nSecond Line",`);
    expect(await find({ kind: "audit.downloaded", user: "admin" })).toHaveLength(1);
  });

  test("a JSON download holds every match with its details", async () => {
    const records = await (await download(`format=json&to=${new Date(START + 400).toISOString()}`)).json();
    expect(records).toHaveLength(1200);
    expect(records.at(-2)).toMatchObject({ user: "rare", details: { event: { command: FORMULA } } });
    expect(await (await download("format=json&user=nobody")).json()).toEqual([]);
  });

  test("an approval's record shows the call that was asked for, until that is erased", async () => {
    const details = { event: { command: "make release" } };
    await server.core.audit.record({ kind: "approval.requested", id: "asked", ref: "asked", details });
    await server.core.audit.record({ kind: "approval.approved", id: "given", ref: "asked", user: "bob" });
    const given = [{ user: "bob", summary: "make release" }];
    expect((await server.admin.audit.search({ kind: "approval.approved" })).items).toMatchObject(given);
    expect(await (await download("format=json&kind=approval.approved")).json()).toMatchObject(given);

    await server.admin.chain.erase({ id: "asked", reason: "It held a secret" });
    expect((await server.admin.audit.get({ id: "given" })).summary).toBeNull();
  });

  test("a record whose details were tampered with can still be found and read", async () => {
    await server.core.db.auditRecord.update({ where: { id: "r000002" }, data: { details: "{scribbled" } });
    expect(await find({ text: "scribbled" })).toEqual(["r000002"]);
    expect((await server.admin.audit.get({ id: "r000002" })).details).toBe("{scribbled");
  });

  test("the overview counts each decision once, with replicas racing and records arriving late", async () => {
    await server.core.audit.record({
      kind: "decision",
      effect: "hold",
      at: START - 48 * HOUR,
      details: { observed: [{ rule: 7 }] },
    });
    await Promise.all([updateTallies(server.core), updateTallies(server.core)]);
    await updateTallies(server.core);
    const total = ({ points }, effect) => points.reduce((sum, point) => sum + point[effect], 0);

    const day = (await server.admin.overview.get({ period: "day" })).decisions;
    expect(["allow", "deny", "hold"].map((effect) => total(day, effect))).toEqual([11_988, 12, 0]);
    expect(day.denied).toEqual([
      { rule: null, count: 6 },
      { rule: "guard/no-force", count: 6 },
    ]);
    expect(day.observed).toEqual([{ rule: "trial/no-echo", count: 4 }]);
    const week = (await server.admin.overview.get({ period: "week" })).decisions;
    expect(["allow", "deny", "hold"].map((effect) => total(week, effect))).toEqual([11_988, 12, 1]);
  });
});
