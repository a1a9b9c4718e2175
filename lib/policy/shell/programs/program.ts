/** What a word is to its program. */
export type Role =
  /** May name a file that is read. */
  | "read"
  /** Names a file that is changed. */
  | "write"
  /** Names a file or a whole directory that goes away. */
  | "replace"
  /** The directory that the program works in. */
  | "directory"
  /** A name or a setting, never a file. */
  | "name"
  /** Text that is merely mentioned: never a file, and hidden from patterns that do not ask for it. */
  | "mention"
  /** Another way to give a flag: `kill -s KILL` is `kill -KILL`. */
  | "flag"
  /** A shell script. */
  | "script"
  /** Source code for an interpreter. */
  | "code"
  /** The same, in base64. */
  | "encoded";

/** What the reader knows of a program, or of one of its subcommands. */
export interface Program {
  /**
   * Flags, apart by spaces, each with its spellings apart by `|`. One that takes a value ends in `=`,
   * and then in the value's role if that is not `read`: `-r|-R|--recursive -o|--output=write`.
   */
  flags?: string;
  /** A flag that is not listed may take the next word as its value. Without this, it takes none. */
  moreValues?: boolean;
  /** Every one-letter flag that any version of it accepts, where that is certain. */
  onlyLetters?: string;
  /** Flags that stand for several others. */
  shorthands?: Record<string, string>;
  /** The letters after this flag are its value, and the next word never is: `sed -i.prev`. */
  takesSuffix?: string;
  /** Long flags have one dash, so letters do not cluster. */
  singleDash?: boolean;
  /** The roles of the operands in order. The last one repeats. `read` by default. */
  operands?: readonly Role[];
  /** The roles instead, when one of these flags is given. The first entry that applies counts. */
  operandsWith?: Record<string, readonly Role[]>;
  /** Its operands are `name=value`, so their order means nothing. */
  namedOperands?: boolean;
  /** The last operand, or the value of `-t`, receives the others. */
  copies?: boolean;
  /** After this many operands, the rest are a command, a script, a file and its arguments, or just words. */
  runs?: { after: number; as: "command" | "script" | "arguments" | "words" };
  /** The operand before the command may be left out, and is there only if it looks like this. */
  leadingOperand?: RegExp;
  /** With this flag there is no operand before the command. */
  noOperandWith?: string;
  /** Its first operand names a task or else a program, which gets the rest. */
  mayRun?: boolean;
  /** A command may start at any of its words, as with a program that is not known. */
  mayWrap?: boolean;
  /** Its first word is flags even without a dash, as in `tar xf`. */
  bareFlags?: boolean;
  /** `+x` is a flag too. */
  plusFlags?: boolean;
  /** With one of these flags it runs nothing after all. */
  inertWith?: readonly string[];
  /** Given no command it opens a shell: always, or with one of these flags. */
  opensShell?: true | readonly string[];
  /** With one of these flags it opens no shell for a person. */
  noShellWith?: readonly string[];
  /** Keyed by their spellings, apart by `|`. */
  subcommands?: Record<string, Program>;
  /** Other spellings of an operand, and flags that its form implies. */
  respell?(operand: string): { spellings: string[]; flag?: string };
}

/** Keyed by names, apart by `|`. */
export type Programs = Record<string, Program>;

export interface FlagSpec {
  spellings: readonly string[];
  /** The role of its value, if it takes one. */
  role: Role | undefined;
}

function memoised<Key extends object, Value>(build: (key: Key) => Value): (key: Key) => Value {
  const built = new WeakMap<Key, Value>();
  return (key) => {
    let value = built.get(key);
    if (value === undefined) {
      value = build(key);
      built.set(key, value);
    }
    return value;
  };
}

/** A program's flags by each of their spellings. Built on first use, as a hook meets few programs. */
export const flagsOf = memoised((program: Program): ReadonlyMap<string, FlagSpec> => {
  const specs = new Map<string, FlagSpec>();
  for (const entry of program.flags?.replaceAll("\n", " ").split(" ") ?? []) {
    if (entry === "") continue;
    const [names = "", role] = entry.split("=");
    const spec = { spellings: names.split("|"), role: role === "" ? "read" : (role as Role | undefined) };
    for (const spelling of spec.spellings) specs.set(spelling, spec);
  }
  return specs;
});

export interface Named {
  spellings: readonly string[];
  program: Program;
}

/** Names come from the agent, so only so many are remembered, and none that is longer than a real one. */
const MOST_REMEMBERED = 1000;
const LONGEST_NAME = 40;

const directoryOf = memoised((table: Programs) => ({
  /** A line for each entry, with a bar on both sides of each name. */
  text: `\n|${Object.keys(table).join("|\n|")}|\n`,
  found: new Map<string, Named | undefined>(),
}));

/** A table's program by any of its names. A hook asks for a few, so it searches rather than index them all. */
export function lookUp(table: Programs, name: string): Named | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const { text, found } = directoryOf(table);
  if (found.has(name)) return found.get(name);
  const at = text.lastIndexOf(`|${name}|`);
  const key = at === -1 ? "" : text.slice(text.lastIndexOf("\n", at) + 2, text.indexOf("|\n", at));
  const [spellings, program] = [key.split("|"), table[key]];
  const named = program && spellings.includes(name) ? { spellings, program } : undefined;
  if (found.size === MOST_REMEMBERED) found.clear();
  found.set(name, named);
  return named;
}
