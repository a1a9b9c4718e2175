import fc from "fast-check";
import { quoteWord } from "../shell/quote";

/** The only programs that a generated line can name. The last one fails. */
export const STAND_INS = ["alpha", "beta", "nope"];
/** Each generated command has one of these as an argument, to be numbered later. */
const TAG = "TAG";

const hex = (letter: string) => `\\x${letter.charCodeAt(0).toString(16)}`;
const doubleQuoted = (text: string) => `"${text.replace(/["\\$`]/g, "\\$&")}"`;
const backticked = (text: string) => `\`${text.replace(/[\\$`]/g, "\\$&")}\``;
const oneOf = <T>(...options: T[]) => fc.constantFrom(...options);

const name = fc
  .tuple(
    oneOf(...STAND_INS),
    oneOf<(name: string) => string>(
      (it) => it,
      (it) => it,
      (it) => `"${it}"`,
      (it) => `\\${it}`,
      (it) => `${it[0]}''${it.slice(1)}`,
      (it) => `${it[0]}\\\n${it.slice(1)}`,
      (it) => `$'${hex(it[0])}'${it.slice(1)}`,
      (it) => `{${it},first}`,
      (it) => `$(echo ${it})`,
      (it) => `\${unset:-${it}}`,
      (it) => `$empty ${it}`,
      (it) => `command ${it}`,
      (it) => `builtin command -- ${it}`,
      (it) => `A=1 ${it}`,
      (it) => `2>&1 ${it}`,
    ),
  )
  .map(([program, spell]) => spell(program));

const argument = oneOf(
  ...[
    "-rf",
    "--flag=a",
    "'a b'",
    '"a\\"b"',
    "a\\ b",
    "''",
    "a#b",
    "$'a\\tb'",
    "{a,b}c",
    "x{1..3}",
    "{a,{b,c}}",
    "{a}",
    "\\{a,b}",
    "{a,}",
    '{"a,b",c}',
    "{a..c}{,.x}",
  ],
  ...[
    "$v",
    '"$v"',
    "${v}x",
    "a$v",
    '"${v:-none}"',
    "${v:+set}",
    "${v%b}",
    "${v#*a}",
    "${v^^}",
    "${v/a/z}",
    "${v:1}",
    "$empty",
    '"$empty"',
    "${empty:-a b}",
    '${empty:-"a b"}',
  ],
  ...[
    '"${list[@]}"',
    "${list[*]}",
    '"${list[1]}"',
    '"$@"',
    "$1",
    '"$*"',
    "~",
    "~/a",
    '"~"',
    "$(echo a b)",
    '"$(printf %s- a b)"',
    "$((1 + 2))",
  ],
);

const program = fc
  .tuple(
    name,
    fc.array(argument, { maxLength: 3 }),
    oneOf("", "", "", ` > ${TAG}.out`, ` 2>> "${TAG}".out`, " < /dev/null"),
  )
  .map(([first, rest, redirection]) => [first, TAG, ...rest].join(" ") + redirection);

const state = oneOf(
  ...[
    "v=ab",
    "v='a b'",
    "v=",
    "v+=c",
    'v="$v d"',
    "export v=ba",
    "declare v=cab",
    "unset v",
    "read v <<< 'r s'",
    "printf -v v %s pq",
    ": ${v:=set}",
  ],
  ...[
    "list=(p 'q r')",
    "list+=(s)",
    "list[1]=t",
    "set -- m 'n o'",
    "shift",
    "cd sub",
    "cd ~",
    "true",
    "false",
  ],
);

const SHAPES: ((a: string, b: string, id: number) => string)[] = [
  (a, b) => `${a}; ${b}`,
  (a, b) => `${a}; ${b}`,
  (a, b) => `${a}\n${b}`,
  (a, b) => `{ ${a}; } && { ${b}; }`,
  (a, b) => `${a} && ${b}`,
  (a, b) => `${a} || ${b}`,
  (a, b) => `{ ${a}; } | { ${b}; }`,
  (a, b) => `{ ${a}; } & wait; ${b}`,
  (a, b) => `( ${a} ); ${b}`,
  (a, b) => `if ${a}; then ${b}; fi`,
  (a, b) => `if nope ${TAG}; then ${a}; else ${b}; fi`,
  (a, b) => `for v in x 'y z'; do ${a}; done; ${b}`,
  (a, b, id) => `for i${id} in 1 2; do ${a}; continue; ${b}; done`,
  (a, b, id) => `for ((i${id} = 0; i${id} < 2; i${id}++)); do ${a}; done; ${b}`,
  (a, b) => `while :; do ${a}; break; done; ${b}`,
  (a, b) => `case a in b) ${a};; a) ${b};& *) ${a};; esac`,
  (a, b, id) => `f${id}() { ${a}; }; f${id} u 'v w'; ${b}`,
  (a, b, id) => `function f${id} { local v=in; ${a}; }; ${b}; f${id}`,
  (a, b) => `: "$( ${a} )"; ${b}`,
  (a, b) => `: ${backticked(` ${a} `)}; ${b}`,
  (a, b) => `: \${unset:-$( ${a} )}; ${b}`,
  (a, b) => `: "\${unset:-'$( alpha ${TAG} )'}"; ${a}; ${b}`,
  (a, b) => `: $(( $( ${a} ) + 1 )); ${b}`,
  (a, b) => `[[ -z $( ${a} ) ]] && { ${b}; }`,
  (a, b) => `other=(x $( ${a} )); ${b}`,
  (a, b) => `read -r _ < <( ${a} ); ${b}`,
  (a, b) => `: <<< "$( ${a} )"; ${b}`,
  // Inside a substitution bash 5.2 drops a `;` that follows a here-document, so eval keeps it apart.
  (a, b, id) => `eval ${quoteWord(`: <<E${id}\n$( ${a} )\nE${id}\n${b}`)}`,
  (a, b) => `eval ${quoteWord(a)}; ${b}`,
  (a, b) => `eval ${doubleQuoted(a)}; ${b}`,
  (a, b) => `( trap ${quoteWord(a)} EXIT; ${b} )`,
  (a, b) => `source <(printf %s ${quoteWord(a)}); ${b}`,
  (a, b) => `printf '%s\\n' ${quoteWord(a)} | . /dev/stdin; ${b}`,
  (a, b, id) => `s${id}=${quoteWord(a)}; ${b}; eval "$s${id}"`,
  (a, b, id) => `c${id}='beta ${TAG} -x'; ${a}; $c${id}; ${b}`,
  (a, b, id) => `alias a${id}='alpha ${TAG}'; ${a}; eval 'a${id} $v'; ${b}`,
  (a, b) => `( exec alpha ${TAG} ); ! { ${a}; }; time { ${b}; }`,
];

function script(depth: number): fc.Arbitrary<string> {
  const leaf = fc.oneof({ arbitrary: program, weight: 3 }, { arbitrary: state, weight: 2 });
  if (depth === 0) return leaf;
  const inner = script(depth - 1);
  const compound = fc.tuple(oneOf(...SHAPES), inner, inner).map(([shape, a, b]) => shape(a, b, depth));
  return fc.oneof({ arbitrary: leaf, weight: 1 }, { arbitrary: compound, weight: 5 });
}

/** Lines of bash that run only stand-ins and builtins, and write only below the working directory. */
export const shellLine = script(3).map((text) => {
  let count = 0;
  return `empty=; v=ab; list=(i 'j k'); set -- e f; ${text}`.replaceAll(TAG, () => `t${count++}`);
});
