import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { ApiClient } from "@/lib/api/router";
import { allPages } from "@/lib/base/each-page";
import { apiClient } from "@/lib/cli/api-client";
import { openCore } from "@/lib/core/core";
import { decide } from "@/lib/policy/decide";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { loadSettings } from "@/lib/settings/load";
import { scratchDatabase, TEST_DIALECTS } from "@/lib/store/testing/databases";
import { discardAbandoned } from "./abandoned";
import { publishStarter } from "./starter";
import { denyRule, policyYaml, yamlOf } from "./testing/documents";

async function publish(api: ApiClient, id: string) {
  const { revision, review } = await api.drafts.get({ id });
  return api.drafts.publish({ id, revision, accept: review.risks.map((risk) => risk.id) });
}

describe.each(TEST_DIALECTS)("drafts on %s", (dialect) => {
  let server: TestServer;
  let admin: ApiClient;
  let editor: ApiClient;
  beforeAll(async () => {
    server = await startTestServer({ dialect });
    admin = server.admin;
    editor = await server.addUser({ name: "eve", consoleRole: "editor", roles: ["own"] });
  });
  afterAll(() => server.close());

  const config = async () => (await server.core.live.current()).config;
  const effectOf = async (command: string) =>
    decide(
      (await config()).policy,
      { user: "kim", roles: [] },
      { kind: "tool.pre", tool: "shell.exec", command },
    ).effect;

  it("discards a draft that nobody has saved for 90 days, once, and keeps its text", async () => {
    const { core } = server;
    async function savedDaysAgo(name: string, days: number, published = false) {
      const { id } = await editor.drafts.create({ text: policyYaml(name, denyRule("r", name)) });
      if (published) await publish(editor, id);
      await core.db.draft.update({
        where: { id },
        data: { updatedAt: new Date(Date.now() - days * 86_400_000) },
      });
      return id;
    }
    const ids = [
      await savedDaysAgo("idle", 91),
      await savedDaysAgo("recent", 89),
      await savedDaysAgo("done", 91, true),
    ];
    await Promise.all([discardAbandoned(core), discardAbandoned(core)]);

    const drafts = await Promise.all(ids.map((id) => editor.drafts.get({ id })));
    expect(drafts.map(({ state }) => state)).toEqual(["discarded", "open", "published"]);
    expect(
      await core.db.auditRecord.findMany({ where: { kind: "draft.discarded", target: { in: ids } } }),
    ).toMatchObject([{ user: "(system)", target: ids[0] }]);
    await publish(editor, (await editor.drafts.create(drafts[0]!.content)).id);
    expect(await effectOf("idle")).toBe("deny");
  });

  it("changes nothing until a draft is published, and undoes it on revert", async () => {
    const { id } = await editor.drafts.create({ text: policyYaml("a", denyRule("r", "make a")) });
    expect(await effectOf("make a")).toBe("allow");
    await publish(editor, id);
    expect(await effectOf("make a")).toBe("deny");

    await publish(editor, (await editor.drafts.revert({ id })).id);
    expect(await effectOf("make a")).toBe("allow");
    const { items } = await admin.documents.history({ kind: "PolicySet", name: "a" });
    expect(items.map(({ action, by }) => `${action} ${by}`)).toEqual(["remove eve", "create eve"]);
  });

  it("takes back what it exports without a new version or draft", async () => {
    await admin.documents.apply({
      text: `# About b\n${policyYaml("b", denyRule("r", "make b"))}--- {"apiVersion":"straza.dev/v1beta1","kind":"Role","metadata":{"name":"b"}}`,
    });
    const [{ version }, drafts] = [await config(), await server.core.db.draft.count()];
    const { text } = await admin.documents.export();
    expect(text).toContain("# About b");
    expect(await admin.documents.apply({ text })).toMatchObject({ version });
    expect(await server.core.db.draft.count()).toBe(drafts);
  });

  it("saves none of a bundle in which one document is wrong", async () => {
    const text = policyYaml("c", denyRule("r", "make c")) + yamlOf("Role", "c", { acess: [] });
    await expect(admin.documents.apply({ text })).rejects.toThrow(/documents:\d+:\d+: error: .*acess/);
    expect(await effectOf("make c")).toBe("allow");
  });

  it("shows a conflict once the live version moves, through later revisions, until the author rebases", async () => {
    await admin.documents.apply({ text: policyYaml("d", denyRule("r", "one")) });
    const text = policyYaml("d", denyRule("r", "mine")) + yamlOf("Role", "d", {});
    const saved = await editor.drafts.create({ text });
    await admin.documents.apply({
      text: policyYaml("d", denyRule("r", "theirs")),
    });

    const revised = await editor.drafts.revise({ ...saved, text: `${text}# again\n` });
    await expect(publish(editor, saved.id)).rejects.toThrow("The live version of PolicySet/d changed");
    expect((await config()).documents.Role.has("d")).toBe(false);

    await expect(editor.drafts.rebase(revised)).rejects.toThrow("overlap, so they cannot be merged");
    await editor.drafts.rebase({ ...revised, resolution: "overwrite" });
    await publish(editor, saved.id);
    expect([await effectOf("mine"), await effectOf("theirs")]).toEqual(["deny", "allow"]);
  });

  it("will not revert over a later change unnoticed", async () => {
    const { id } = await admin.drafts.create({ text: policyYaml("later", denyRule("r", "l1")) });
    await publish(admin, id);
    await admin.documents.apply({ text: policyYaml("later", denyRule("r", "l1", "l2")) });
    await expect(publish(admin, (await admin.drafts.revert({ id })).id)).rejects.toThrow("changed after");
  });

  it("publishes only the revision whose risks were each accepted", async () => {
    await admin.documents.apply({
      text: policyYaml("e", denyRule("one", "e1"), denyRule("two", "e2"), denyRule("three", "e3")),
    });
    const first = await editor.drafts.create({ text: policyYaml("e", denyRule("three", "e3")) });
    const accept = (await admin.drafts.get(first)).review.risks.map(({ id }) => id);
    expect(accept).toHaveLength(2);
    await expect(admin.drafts.publish({ ...first, accept: accept.slice(1) })).rejects.toThrow(
      "A risk was not accepted",
    );

    const second = await editor.drafts.revise({
      ...first,
      text: policyYaml("e", denyRule("three", "e3", "e4")),
    });
    await expect(admin.drafts.publish({ ...first, accept })).rejects.toThrow("at revision 2, not 1");
    await expect(admin.drafts.publish({ ...second, accept })).rejects.toThrow("A risk was not accepted");
    await expect(
      admin.drafts.revise({ ...first, text: policyYaml("e", denyRule("x", "x")) }),
    ).rejects.toThrow("at revision 2");
    expect(await effectOf("e1")).toBe("deny");
  });

  it("lets one of several rival drafts through, and all of the unrelated ones", async () => {
    const rivals = await Promise.all(
      [1, 2, 3].map((n) => admin.drafts.create({ text: policyYaml("f", denyRule("r", `f${n}`)) })),
    );
    const others = await Promise.all(
      [1, 2, 3].map((n) => admin.drafts.create({ text: yamlOf("Role", `f${n}`, {}) })),
    );
    const results = await Promise.allSettled(
      [...rivals, ...others].map((saved) => admin.drafts.publish(saved)),
    );
    const published = results.map(({ status }) => status === "fulfilled");
    expect(published.slice(0, 3).filter(Boolean)).toHaveLength(1);
    expect(published.slice(3)).toEqual([true, true, true]);
  });

  it("keeps Apps, and widening a role of one's own, from an editor", async () => {
    const app = yamlOf("App", "files", { command: "true" });
    await expect(editor.documents.apply({ text: app })).rejects.toThrow(
      "Only an admin publishes a change to App/files",
    );
    const access = { access: [{ app: "files", tools: ["*"] }] };
    await expect(editor.documents.apply({ text: yamlOf("Role", "own", access) })).rejects.toThrow(
      "which you or an agent of yours holds",
    );
    await editor.documents.apply({ text: yamlOf("Role", "others", access) });
    expect((await config()).documents.Role.has("others")).toBe(true);
  });

  it("lets an api token submit, and discard only its own, but never publish", async () => {
    const robot = apiClient(server.url, (await admin.tokens.create({ user: "eve", kind: "api" })).secret);
    const text = policyYaml("g", denyRule("r", "g"));
    const saved = await robot.drafts.create({ text });
    expect(await robot.drafts.create({ text })).toEqual(saved);
    await expect(robot.drafts.publish(saved)).rejects.toThrow("only reads and submits drafts");
    await expect(robot.drafts.discard(await admin.drafts.create({ text }))).rejects.toThrow(
      "only reads and submits drafts",
    );
    await robot.drafts.discard(saved);
    await expect(admin.drafts.publish(saved)).rejects.toThrow("discarded by eve");
  });

  it("refuses to remove what is not there, and warns of what a removal leaves behind", async () => {
    await expect(admin.drafts.create({ removals: ["Role/typo"] })).rejects.toThrow(
      "Role/typo is not published",
    );
    await admin.documents.apply({
      text: yamlOf("Role", "h", {}) + yamlOf("KnowledgePack", "h", { roles: ["h"], content: "Hello" }),
    });
    expect((await admin.drafts.check({ removals: ["Role/h"] })).warnings).toEqual([
      "KnowledgePack/h names Role/h, which this draft removes.",
    ]);
  });

  it("pages through drafts and history without a gap or a repeat", async () => {
    for (const n of [1, 2, 3]) {
      await admin.documents.apply({ text: `${yamlOf("Role", "paged", {})}# ${n}\n` });
      await admin.drafts.create({ text: yamlOf("Role", `waiting-${n}`, {}) });
    }
    for (const state of ["open", "published"] as const) {
      const paged = await allPages((cursor) => admin.drafts.list({ state, cursor, limit: 2 }));
      expect(paged).toEqual((await admin.drafts.list({ state })).items);
    }
    const history = await allPages((cursor) =>
      admin.documents.history({ kind: "Role", name: "paged", cursor, limit: 2 }),
    );
    expect(history.map(({ after }) => after?.at(-2))).toEqual(["3", "2", "1"]);
  });
});

it.each(TEST_DIALECTS)("publishes the starter policy once when starts race on %s", async (dialect) => {
  const { remove, ...location } = await scratchDatabase(dialect);
  const core = await openCore(loadSettings(location, {}));
  try {
    await Promise.all([publishStarter(core), publishStarter(core), publishStarter(core)]);
    expect((await core.live.current()).config.version).toBe(1);
    expect(await core.db.draft.count()).toBe(1);
  } finally {
    await core.close();
    await remove();
  }
});

it("keeps each author of a risky draft from publishing it under admin.secondPerson", async () => {
  const server = await startTestServer({ settings: { admin: { secondPerson: true } } });
  try {
    const [bo, cy] = [
      await server.addUser({ name: "bo", consoleRole: "admin" }),
      await server.addUser({ name: "cy", consoleRole: "editor" }),
    ];
    await server.admin.documents.apply({ text: policyYaml("tight", denyRule("r", "x")) });

    const saved = await server.admin.drafts.create({ removals: ["PolicySet/tight"] });
    await bo.drafts.revise({ ...saved, removals: ["PolicySet/tight"], note: "Agreed" });
    for (const author of [server.admin, bo])
      await expect(publish(author, saved.id)).rejects.toThrow("needs another person");
    expect(await publish(cy, saved.id)).toMatchObject({ version: 3 });
  } finally {
    await server.close();
  }
});
