import { afterAll, beforeAll, expect, test } from "vitest";
import { MiB } from "@/lib/base/limits";
import { document } from "./support/documents";
import { enrolledMachine, type ScratchMachine } from "./support/machine";
import { countingApp, postMcp } from "./support/mcp";
import { type Server, startServer } from "./support/server";

/** Every process here dies if its heap passes this, and the test's timeout caps the time. */
const CAPPED = { NODE_OPTIONS: "--max-old-space-size=256" };

let server: Server;
let machine: ScratchMachine;
let token: string;

const gated = (id: string, approve: object) => ({
  id,
  toolNames: { allow: [id] },
  mode: "approve",
  approve: { approvers: ["role:admin"], ...approve },
});
const nested = (depth: number) => `${"[".repeat(depth)}${"]".repeat(depth)}`;
const post = (body: string | object, bearer = token) => postMcp(`${server.url}/mcp/counting`, bearer, body);
const call = (name: string, args: object, bearer?: string) =>
  post({ id: 1, method: "tools/call", params: { name, arguments: args } }, bearer);

beforeAll(async () => {
  server = await startServer({ env: CAPPED });
  await server.apply(
    document("App", "counting", countingApp(server.adminHome.home).spec) +
      document("Role", "dev", { access: [{ app: "counting", tools: ["*"] }] }) +
      document("PolicySet", "gates", {
        rules: [gated("slow", { timeoutSeconds: 600 }), gated("count", { class: "ticket" })],
      }),
  );
  for (const name of ["alice", "kim"]) await server.admin.users.create({ name, roles: ["dev"] });
  token = await server.token("alice", "gateway");
  machine = await enrolledMachine(server, "alice", { env: CAPPED });
});
afterAll(() => machine.remove().then(server.close));

test("a document may be 1 MiB and nest 100 deep", async () => {
  const apply = (input: string) =>
    server.adminHome.strazactl(["apply", "--yes", "-f", "-"], { input, env: CAPPED });
  const pack = (size: number) =>
    document("KnowledgePack", "big", { roles: ["nobody"], content: "x".repeat(size) });
  expect((await apply(pack(MiB - 200))).code).toBe(0);
  expect((await apply(pack(MiB))).stderr).toContain("1 MiB");
  expect((await apply(`spec: ${nested(100_000)}`)).stderr).toContain("100");
});

test("a hook payload may be 16 MiB, its command 1 MiB, and either nest 100 deep", async () => {
  const session = await machine.started();
  const write = (size: number) => session.tool("Write", { file_path: "a", content: "x".repeat(size) });
  expect((await write(16 * MiB - 500)).code).toBe(0);
  expect((await write(16 * MiB)).reason).toContain("limit of 16 MiB");
  expect((await session.shell(`echo ${"x".repeat(MiB - 5)}`)).code).toBe(0);
  expect((await session.shell(`echo ${"x".repeat(8 * MiB)}`)).reason).toContain("1 MiB");
  expect((await session.shell(`${"$(".repeat(5000)}ls${")".repeat(5000)}`)).reason).toContain("100");
  expect((await machine.pipe(nested(4 * MiB))).reason).toContain("limit of 100");

  await machine.flush();
  const { items } = await server.admin.audit.search({ user: "alice", kind: "decision" });
  expect(items.map(({ effect }) => effect)).toEqual(["deny", "deny", "allow", "allow"]);
});

test("an MCP message may be 16 MiB and nest 100 deep", async () => {
  expect(
    (await call("echo", { message: "hi", padding: "x".repeat(16 * MiB - 500) })).answer.result.content[0]
      .text,
  ).toBe("hi");
  expect((await call("echo", { message: "x".repeat(16 * MiB) })).text).toContain("limit of 16 MiB");
  expect((await post(nested(4 * MiB))).text).toContain("limit of 100");
});

test("16 calls may wait for one session, and 100 requests for one user", async () => {
  const waiting = Array.from({ length: 17 }, (_, ms) => call("slow", { ms }));
  expect((await Promise.race(waiting)).text).toContain("limit of 16 calls");

  const kim = await server.token("kim", "gateway");
  const tickets = await Promise.all(Array.from({ length: 101 }, (_, n) => call("count", { n }, kim)));
  expect(tickets.filter(({ text }) => text.includes("limit of 100 pending"))).toHaveLength(1);
  await server.kill();
  await Promise.all(waiting);
});
