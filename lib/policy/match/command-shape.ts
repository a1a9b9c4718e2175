import { cleanPath, joinPath, type Place } from "../paths";
import { type Arguments, type Flag, type Operand, readArguments } from "../shell/arguments";
import type { Program } from "../shell/programs/program";
import { hasUnknown, replaceUnknown } from "../shell/unknown";
import { compileGlob, hasWildcard, type Matcher } from "./glob";

/** A command's arguments, and what it takes to read them as paths. */
interface Candidate {
  args: Arguments;
  argv: readonly string[];
  /** The positions of words that the pattern may not see. */
  hidden: ReadonlySet<number>;
  cwd: string | undefined;
  place: Place;
}

/** Matches any number of operands. */
const GAP = "gap";
type OperandTest = (operand: Operand, candidate: Candidate) => boolean;
type Step = typeof GAP | OperandTest;

/** `rm -rf /` is also `rm -rf //`, and `rm -rf ~` is also `rm -rf "$HOME/"`. */
function compileOperand(glob: string): OperandTest {
  const matches = compileGlob(glob);
  const isPath = glob[0] === "/" || glob[0] === "~";
  const matchesPath = isPath ? compileGlob(cleanPath(glob)) : matches;
  return ({ text, spellings, at }, { hidden, cwd, place }) => {
    if (hidden.has(at)) return false;
    if (spellings.some(matches) || (hasUnknown(text) && matches(replaceUnknown(text, "")))) return true;
    if (!isPath) return false;
    // A relative operand counts only for an exact path: `rm -rf /*` does not mean every file there is.
    const path = cleanPath(hasWildcard(glob) ? text : joinPath(cwd, text));
    return matchesPath(
      glob[0] === "~" && path.startsWith(place.home) ? `~${path.slice(place.home.length)}` : path,
    );
  };
}

function stepsFor(glob: string): Step[] {
  if (/^\*+$/.test(glob)) return [GAP];
  const steps: Step[] = [compileOperand(glob)];
  if (glob.startsWith("*")) steps.unshift(GAP);
  if (glob.endsWith("*")) steps.push(GAP);
  return steps;
}

function followSteps(steps: readonly Step[], candidate: Candidate, anyOrder: boolean): boolean {
  const skipGaps = (reached: boolean[]): boolean[] => {
    for (const [at, step] of steps.entries()) if (reached[at] && step === GAP) reached[at + 1] = true;
    return reached;
  };
  let reached = skipGaps([true]);
  for (const operand of candidate.args.operands) {
    const next: boolean[] = [];
    for (let at = 0; at < reached.length; at++) {
      if (!reached[at]) continue;
      const step = steps[at];
      if (step === GAP || operand.optional || (anyOrder && operand.role !== "subcommand")) next[at] = true;
      if (step !== undefined && step !== GAP && step(operand, candidate)) next[at + 1] = true;
    }
    if (next.length === 0) return false;
    reached = skipGaps(next);
  }
  return reached[steps.length] === true;
}

type CandidateTest = (candidate: Candidate) => boolean;

function compileFlag({ spellings }: Flag, value: string | undefined): CandidateTest {
  const names: Matcher[] = spellings.map((spelling) => compileGlob(spelling));
  const matchesValue = value === undefined ? undefined : compileGlob(value);
  return ({ args }) =>
    args.flags.some((flag) => {
      if (!names.some((matches) => flag.spellings.some(matches))) return false;
      return !matchesValue || matchesValue(flag.value ?? flag.next ?? "");
    });
}

/** The words of a pattern. Quotes group, as they do in a shell. */
export function wordsOf(pattern: string): string[] {
  const words = pattern.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

/**
 * Matches arguments by what they mean: the pattern's flags in any order and spelling among any others,
 * and its operands in order.
 */
export function compileShape(words: readonly string[], program: Program | undefined): CandidateTest {
  // In `-rf*` the star is no flag letter. It leaves the rest of the command open.
  const isOpenCluster = (word: string): boolean => !program?.singleDash && /^-\w+\*$/.test(word);
  const isWildCluster = (word: string): boolean => /^-(?!-)\w*[*?]/.test(word) && !isOpenCluster(word);
  const plain = words.map((word) => {
    if (isWildCluster(word) && !program?.singleDash) return "*";
    const trimmed = word.slice(0, -1);
    const takesValue = isOpenCluster(word) && readArguments(["", trimmed, ""], program).flags.at(-1)?.role;
    return isOpenCluster(word) && !takesValue ? trimmed : word;
  });
  const pattern = readArguments(plain, program);
  const tests = pattern.flags.map((flag) => compileFlag(flag, flag.value));
  for (const glob of program?.singleDash ? [] : words.filter(isWildCluster)) {
    const matches = compileGlob(glob);
    tests.push((candidate) => candidate.argv.some((word, at) => !candidate.hidden.has(at) && matches(word)));
  }

  // `git checkout -- *` is about files, and says so only by its `--`.
  if (pattern.flags.length === 0 && words.slice(-2).join(" ") === "-- *")
    tests.push(({ argv }) => argv.includes("--"));

  const operands = new Map(pattern.operands.map((operand) => [operand.at, operand]));
  const pieces = words.map((word, at): ((candidate: Candidate) => Step[]) => {
    const operand = operands.get(at);
    const open: Step[] = at > 0 && word.endsWith("*") ? [GAP] : [];
    if (!operand) return () => open;
    const steps = stepsFor(operand.text);
    const flag = operand.optional ? pattern.flags.findLast((it) => it.at === at - 1) : undefined;
    if (!flag) return () => steps;
    // In `--env prod` the word may be the flag's value, which can stand anywhere.
    const isValue = compileFlag(flag, operand.text);
    return (candidate) => (isValue(candidate) ? open : steps);
  });

  // Naming one more file does not change what happens to the others.
  const anyOrder = pattern.operands.some(({ role }) => role === "write" || role === "replace");
  return (candidate) => {
    if (!tests.every((test) => test(candidate))) return false;
    const steps = pieces.flatMap((piece) => piece(candidate));
    return program?.namedOperands
      ? steps.every((step) => followSteps([GAP, step, GAP], candidate, true))
      : followSteps(steps, candidate, anyOrder);
  };
}
