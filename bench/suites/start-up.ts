import { run, succeed } from "@/e2e/support/commands";
import { enrolledMachine } from "@/e2e/support/machine";
import { startServer } from "@/e2e/support/server";
import { packagePath } from "@/lib/base/package-root";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { alternate, type Suite, time } from "../measure";

const ROUNDS = 15;

const suite: Suite = async (report) => {
  for (const dialect of TEST_DIALECTS) {
    const server = await startServer({ dialect });
    const machine = await enrolledMachine(server, "admin");
    const commands = {
      "straza --version": () => succeed(machine.straza(["--version"])),
      "straza hook, a session's start": () => succeed(machine.session().start()),
      "straza exec -- true": () => succeed(machine.straza(["exec", "--", "true"])),
      "strazactl --version": () => server.ctl(["--version"]),
      "strazactl approvals list": () => server.ctl(["approvals", "list"]),
      "strazactl policy validate": () =>
        server.ctl(["policy", "validate", packagePath("examples/policies/git-safety.yaml")]),
    };
    const node = () => time(() => run(process.execPath, ["-e", "0"], { env: machine.env }));
    try {
      for (const [name, command] of dialect === "sqlite" ? Object.entries(commands) : []) {
        const ms = await alternate(ROUNDS, { own: () => time(command), node });
        report({ name, value: ms.own, unit: "ms", beside: { name: "node -e 0", value: ms.node } });
      }
      const ms = await alternate(5, {
        start: () => server.kill().then(() => time(() => server.restart())),
        page: () => time(async () => (await fetch(`${server.url}/sign-in`)).text()),
      });
      report({
        name: `straza serve until it listens, ${dialect}`,
        value: ms.start,
        unit: "ms",
        note: `first page ${ms.page.toFixed(0)} ms more`,
      });
    } finally {
      await machine.remove();
      await server.close();
    }
  }
};

export default suite;
