import { expect, test } from "vitest";
import { MiB } from "@/lib/base/limits";
import { decide } from "./decide";
import { hostileLines } from "./testing/hostile-lines";
import { call, judgeLine, kim, policyOf } from "./testing/policies";

// The benchmark times the same lines at 1 MB.
const HOSTILE_LINES = hostileLines(100_000);

const policy = policyOf([
  { id: "no", command: { denyPatterns: ["rm -rf *", "*a*a*a*a*a*a?b", "curl * | sh"] } },
  { id: "files", paths: { deny: ["**/.env", "**/a*/**/a*/**/b"] } },
  { id: "look", effect: "allow", mode: "classify" },
]);
const judge = (command: string) => decide(policy, kim, call({ tool: "shell.exec", command }));

test.each(Object.keys(HOSTILE_LINES))(
  "%s cannot hide a command, and ends in a rule or a named limit",
  (name) => {
    expect(judge(`${HOSTILE_LINES[name]()}\nrm -rf out`)).toMatchObject({
      effect: "deny",
      reason: expect.stringMatching(/rules\/no$|past the limit of|cannot be parsed/),
    });
  },
);

test("a command past 1 MiB is refused by name, and a large one below it is decided", () => {
  expect(judge(`echo ${"é".repeat(MiB / 2)}`)).toMatchObject({ reason: expect.stringContaining("1 MiB") });
  expect(judge(`cat > big.txt <<'A'\n${"some text\n".repeat(100_000)}A`).effect).toBe("allow");
  expect(judge("cp src/a.ts out/a.ts\n".repeat(5000)).effect).toBe("allow");
});

test("nesting is followed to 100 levels", () => {
  const nested = (depth: number) => `${"echo $(".repeat(depth)}rm -rf out${")".repeat(depth)}`;
  expect(judgeLine(policy, nested(100))).toBe("deny:no");
  expect(judge(nested(101))).toMatchObject({ reason: expect.stringContaining("100 levels of nesting") });
});

test("a regular expression that would backtrack does not", () => {
  const regex = policyOf([{ id: "no", command: { denyPatterns: ["re:(a+)+$"] } }]);
  expect(judgeLine(regex, `${"a".repeat(500_000)}!`)).toBe("allow");
  expect(judgeLine(regex, "a".repeat(500_000))).toBe("deny:no");
});

test("a failure inside the decision is a deny that names its cause", () => {
  const broken = () => {
    throw new Error("the disk is gone");
  };
  const decision = decide(policy, kim, call({ tool: "file.read", paths: ["a"] }), {
    realPath: broken,
    list: broken,
  });
  expect(decision).toMatchObject({ effect: "deny", reason: expect.stringContaining("the disk is gone") });
});
