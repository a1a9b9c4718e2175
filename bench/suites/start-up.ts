import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { run, succeed } from "@/e2e/support/commands";
import { enrolledMachine, type ScratchMachine } from "@/e2e/support/machine";
import { type Server, startServer } from "@/e2e/support/server";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { alternate, type Suite, time } from "../measure";
import { mixedPolicy } from "../mixed-policy";
import { seedDecisions } from "../recorded-decisions";

type Report = Parameters<Suite>[0];

const ROUNDS = 9;
const SIZES = [
  { rules: 10, records: 0 },
  { rules: 10_000, records: 100_000 },
];

async function timeCommands(server: Server, machine: ScratchMachine, rules: number, report: Report) {
  const file = join(machine.project, "policy.yaml");
  writeFileSync(file, mixedPolicy(rules));
  const among = `${rules.toLocaleString("en")} rules`;
  const commands = {
    ...(rules === SIZES[0].rules && {
      "straza --version": () => succeed(machine.straza(["--version"])),
      "strazactl --version": () => server.ctl(["--version"]),
      "strazactl approvals list": () => server.ctl(["approvals", "list"]),
    }),
    [`straza hook, a session's start, ${among}`]: () => succeed(machine.session().start()),
    [`straza exec -- true, ${among}`]: () => succeed(machine.straza(["exec", "--", "true"])),
    [`strazactl policy validate, ${among}`]: () => server.ctl(["policy", "validate", file]),
  };
  const node = () => time(() => run(process.execPath, ["-e", "0"], { env: machine.env }));
  for (const [name, command] of Object.entries(commands)) {
    const ms = await alternate(ROUNDS, { own: () => time(command), node });
    report({ name, value: ms.own, unit: "ms", beside: { name: "node -e 0", value: ms.node } });
  }
}

const suite: Suite = async (report) => {
  for (const dialect of TEST_DIALECTS) {
    const server = await startServer({ dialect });
    const machine = await enrolledMachine(server, "admin");
    try {
      for (const { rules, records } of SIZES) {
        const size = `${rules.toLocaleString("en")} rules, ${dialect}`;
        report({
          name: `strazactl apply, ${size}`,
          value: await time(() => server.apply(mixedPolicy(rules))),
          unit: "ms",
        });
        if (dialect === "sqlite") await timeCommands(server, machine, rules, report);
        await server.kill();
        if (records > 0) await seedDecisions(server, records / 10, 10);
        const ms = await alternate(3, {
          start: () => server.kill().then(() => time(() => server.restart())),
          page: () => time(async () => (await fetch(`${server.url}/sign-in`)).text()),
        });
        report({
          name: `straza serve until it listens, ${size}`,
          value: ms.start,
          unit: "ms",
          note: `${records.toLocaleString("en")} records; first page ${ms.page.toFixed(0)} ms more`,
        });
      }
    } finally {
      await machine.remove();
      await server.close();
    }
  }
};

export default suite;
