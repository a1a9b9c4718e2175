import { expect, test } from "vitest";
import { maskArgv } from "./argv";

test.each([
  ["mysql|--password|hunter2xyz|shop", "mysql|--password|[masked]|shop"],
  ["curl|-u|bob:hunter2xyz||--token|abc123def456", "curl|-u|bob:[masked]||--token|[masked]"],
  ["env|API_KEY=abc123def456|make|two words", "env|API_KEY=[masked]|make|two words"],
])("the words of %s keep their places, and lose their secrets", (words, masked) => {
  expect(maskArgv(words.split("|"))).toEqual(masked.split("|"));
});
