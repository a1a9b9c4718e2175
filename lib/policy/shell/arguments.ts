import { type FlagSpec, flagsOf, lookUp, type Named, type Program, type Role } from "./programs/program";
import { hasUnknown, replaceUnknown } from "./unknown";

export interface Flag {
  /** Every way to write it. */
  spellings: readonly string[];
  value?: string;
  /** The role of `value`. */
  role?: Role;
  /** The next word, if the flag is unknown and may take that as its value. */
  next?: string;
  /** The position of the word that holds the value, or else the flag. */
  at: number;
}

export interface Operand {
  text: string;
  /** The text and other ways to write it. */
  spellings: readonly string[];
  role: Role | "subcommand";
  /** It may be a flag's value, or expand to nothing. */
  optional: boolean;
  at: number;
}

/** A command's words, sorted out by what is known of its program. */
export interface Arguments {
  /** The innermost subcommand, or the program. Absent if the program is unknown. */
  program: Program | undefined;
  flags: Flag[];
  operands: Operand[];
  /** Where the command that a wrapper runs begins. */
  rest: number | undefined;
}

/** Most programs that have one of these flags take prose with it. */
const UNKNOWN_PROGRAM: Program = {
  flags:
    "--message=mention --body=mention --title=mention --subject=mention --description=mention --comment=mention",
  moreValues: true,
};

export function findFlag({ flags }: Arguments, ...spellings: readonly string[]): Flag | undefined {
  return flags.findLast((flag) => spellings.some((spelling) => flag.spellings.includes(spelling)));
}

/** A long flag by its name, or by the start of one. An ambiguous start could be any of them. */
function longFlag(program: Program, name: string): FlagSpec | undefined {
  const specs = flagsOf(program);
  const exact = specs.get(name);
  if (exact || program.moreValues || program.singleDash || name.length < 3) return exact;
  const meant = [...specs].filter(([spelling]) => spelling.startsWith(name)).map(([, spec]) => spec);
  if (meant.length === 0) return undefined;
  return { spellings: meant.flatMap((spec) => spec.spellings), role: meant[0]?.role };
}

class ArgumentReader {
  readonly flags: Flag[] = [];
  readonly operands: Operand[] = [];
  rest: number | undefined;
  /** The operands of the innermost subcommand start here. */
  #own = 0;
  #at = 1;
  #afterUnknownFlag = false;

  constructor(
    private readonly words: readonly string[],
    public program: Program,
  ) {}

  read(): void {
    let flagsEnded = false;
    for (; this.#at < this.words.length; this.#at++) {
      const word = this.words[this.#at] ?? "";
      const { runs, plusFlags, bareFlags } = this.program;
      const startsRest = runs?.after === this.operands.length - this.#own;
      const isFlag = word === "-" ? startsRest : word[0] === "-" || (word[0] === "+" && plusFlags);
      if (bareFlags && this.#at === 1 && /^[a-z]+$/i.test(word))
        this.#cluster(`-${word.replace(/f(.+)/, "$1f")}`);
      else if (flagsEnded || !isFlag) {
        if ((startsRest || this.#comesEarly(word)) && !this.#subcommand(word)) {
          this.rest ??= this.#at;
          flagsEnded = true;
        }
        this.#operand(word);
      } else if (word === "--") flagsEnded = true;
      else if (word[1] === "-" || this.program.singleDash) this.#long(word);
      else this.#cluster(word);
    }
    this.#assignRoles();
  }

  /** Whether a wrapper's command starts here, because the operand before it was left out. */
  #comesEarly(word: string): boolean {
    const { leadingOperand, noOperandWith } = this.program;
    return leadingOperand?.test(word) === false || Boolean(noOperandWith && findFlag(this, noOperandWith));
  }

  #subcommand(text: string): Named | undefined {
    const { subcommands } = this.program;
    const named = subcommands && lookUp(subcommands, text);
    return named && this.operands.every(({ optional }, at) => optional || at < this.#own) ? named : undefined;
  }

  #operand(text: string): void {
    const { program } = this;
    const optional = this.#afterUnknownFlag || (hasUnknown(text) && replaceUnknown(text, "") === "");
    this.#afterUnknownFlag = false;
    const sub = this.#subcommand(text);
    if (sub) {
      this.operands.push({
        text,
        spellings: sub.spellings,
        role: "subcommand",
        optional: false,
        at: this.#at,
      });
      this.program = sub.program;
      this.#own = this.operands.length;
      return;
    }
    const other = program.respell?.(text);
    const spellings = other ? [text, ...other.spellings] : [text];
    this.operands.push({ text, spellings, role: "read", optional, at: this.#at });
    if (other?.flag) this.#add(other.flag, flagsOf(program).get(other.flag), undefined);
  }

  #long(word: string): void {
    const equals = word.indexOf("=");
    const typed = replaceUnknown(equals === -1 ? word : word.slice(0, equals), "");
    const value = equals === -1 ? undefined : word.slice(equals + 1);
    if (!this.program.singleDash) this.#add(typed, longFlag(this.program, typed), value);
    else {
      const name = typed.replace(/^--/, "-");
      this.#add(
        name,
        longFlag(this.program, name) ?? { spellings: [name, `-${name}`], role: undefined },
        value,
      );
      this.#mayTakeNext(value);
    }
  }

  #cluster(word: string): void {
    const specs = flagsOf(this.program);
    const seen = new Set<string>();
    for (let letter = 1; letter < word.length; letter++) {
      const name = `-${word[letter]}`;
      const spec = specs.get(name);
      if (spec?.role || word[letter + 1] === "=") {
        const attached = word.slice(letter + 1).replace(/^=/, "");
        this.#add(name, spec, attached === "" ? undefined : attached);
        return;
      }
      if (seen.has(name)) continue;
      seen.add(name);
      for (const meant of this.program.shorthands?.[name]?.split(" ") ?? [name]) {
        this.#add(meant, specs.get(meant), undefined);
      }
      if (name === this.program.takesSuffix) return;
    }
  }

  #add(name: string, spec: FlagSpec | undefined, attached: string | undefined): void {
    const value = attached ?? (spec?.role ? this.words[++this.#at] : undefined);
    this.flags.push({ spellings: spec?.spellings ?? [name], value, role: spec?.role, at: this.#at });
    this.#afterUnknownFlag = false;
    if (!spec) this.#mayTakeNext(value);
    const meant = spec?.role === "flag" && flagsOf(this.program).get(`-${value?.toUpperCase()}`);
    if (meant) this.flags.push({ spellings: meant.spellings, at: this.#at });
  }

  #mayTakeNext(value: string | undefined): void {
    const flag = this.flags.at(-1);
    if (!flag || value !== undefined) return;
    flag.next = this.words[this.#at + 1];
    this.#afterUnknownFlag = this.program.moreValues === true;
  }

  #assignRoles(): void {
    const { operands, operandsWith = {} } = this.program;
    const applies = (flags: string): boolean => flags.split(" ").every((flag) => findFlag(this, flag));
    const roles = operandsWith[Object.keys(operandsWith).find(applies) ?? ""] ?? operands;
    if (!roles) return;
    for (const [position, operand] of this.operands.slice(this.#own).entries()) {
      operand.role = roles[Math.min(position, roles.length - 1)] ?? "read";
    }
  }
}

/** Sorts the words after a program's name into flags and operands. */
export function readArguments(words: readonly string[], program: Program | undefined): Arguments {
  const reader = new ArgumentReader(words, program ?? UNKNOWN_PROGRAM);
  reader.read();
  const { flags, operands, rest } = reader;
  return { program: program && reader.program, flags, operands, rest };
}
