import { InvalidArgumentError } from "commander";

/** For an option that takes `name=value`, and may be given several times. */
export function collectPairs(pair: string, earlier: [string, string][] = []): [string, string][] {
  const equals = pair.indexOf("=");
  if (equals < 1) throw new InvalidArgumentError("Write it as name=value.");
  const name = pair.slice(0, equals);
  if (earlier.some(([other]) => other === name)) throw new InvalidArgumentError(`Give ${name} only once.`);
  return [...earlier, [name, pair.slice(equals + 1)]];
}
