import { expect, test } from "vitest";
import { packagePath } from "@/lib/base/package-root";
import { answersPage } from "./answers";
import { commandsPage } from "./commands";
import { settingsPage } from "./settings";

test.each(Object.entries({ answers: answersPage, commands: commandsPage, settings: settingsPage }))(
  "the %s reference is current (`npm run docs` rewrites it)",
  (name, generate) => expect(generate()).toMatchFileSnapshot(packagePath("docs/reference", `${name}.md`)),
);
