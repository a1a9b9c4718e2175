import type { HereDoc, Redirection } from "unbash";
import { cleanPath } from "../paths";
import type { Expander } from "./expand";
import { resolveFile } from "./files";
import { contentOf, noteWritten } from "./output";
import type { Context, Shell } from "./shell";
import { UNKNOWN, uncertain } from "./unknown";

/** A redirection after expansion. */
export interface Redirect {
  operator: string;
  /** Absent for the operator's own default. */
  descriptor: number | string | undefined;
  /** The file, or the text of a here-document. */
  target: string;
}

/** The stand-ins for process substitutions are numbered from here, clear of real descriptors. */
export const FIRST_PIPE = 1000;

/** Writing to any other descriptor by name would reopen, for writing, a file that was only read. */
const NO_FILE = {
  read: /^\/dev\/(?:null|stdin|fd\/\d+)$/,
  write: /^\/dev\/(?:null|stdout|stderr|fd\/(?:[12]|\d{4,}))$/,
};

function documentText({ body, delimiter, operator }: HereDoc, expander: Expander): string {
  let text = body.text;
  if (body.parts) text = expander.quoted(body.parts);
  else if (!delimiter?.quoted) text = text.replace(/\\(?:\n|([\\$`]))/g, "$1");
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}

export function expandRedirection(node: Redirection, expander: Expander): Redirect[] {
  const { operator } = node;
  const descriptor =
    node.descriptor?.type === "FileDescriptor" ? node.descriptor.value : node.descriptor?.name;
  if (node.type === "HereDoc") return [{ operator: "<<", descriptor, target: documentText(node, expander) }];
  if (!node.target) return [];
  if (node.type === "HereString")
    return [{ operator: "<<", descriptor, target: `${expander.text(node.target)}\n` }];
  // Bash refuses a target that splits, but other shells take it whole.
  const targets = expander.words(node.target).map(({ value }) => value);
  if (targets.length !== 1) targets.push(expander.text(node.target));
  return targets.map((target) => ({ operator, descriptor, target }));
}

const isCopy = ({ operator, target }: Redirect): boolean =>
  operator.endsWith("&") && /^(?:\d+-?|-)$/.test(target);

/** Each as ` > target`, for patterns that spell a redirection out. */
export function redirectionText(redirects: readonly Redirect[]): string {
  return redirects
    .filter((redirect) => redirect.operator !== "<<" && !isCopy(redirect))
    .map(({ operator, target }) => ` ${operator} ${target}`)
    .join("");
}

function recordFile(redirect: Redirect, cwd: string | undefined, shell: Shell): void {
  const { operator, descriptor, target } = redirect;
  if (operator === "<<" || isCopy(redirect)) return;
  const opens = {
    read: operator.includes("<"),
    write: operator.includes(">") || descriptor === 1 || descriptor === 2,
  };
  for (const access of ["read", "write"] as const) {
    if (!opens[access] || NO_FILE[access].test(cleanPath(target))) continue;
    for (const file of resolveFile([target, access], cwd, shell)) {
      shell.reading.redirections.push(file);
    }
  }
}

/** Records the files that redirections open, and runs code with the input that they give it. */
export function withRedirections(
  redirects: readonly Redirect[],
  cwd: string | undefined,
  context: Context,
  shell: Shell,
  run: (context: Context) => string | undefined,
): string | undefined {
  if (redirects.length === 0) return run(context);
  let { stdin } = context;
  for (const redirect of redirects) {
    const { operator, descriptor = 0, target } = redirect;
    if (context.standing !== "guessed") recordFile(redirect, cwd, shell);
    if (operator[0] !== "<" || operator === "<&") continue;
    const text = operator === "<<" ? target : target === "/dev/null" ? "" : contentOf(target, stdin, shell);
    // Another descriptor may yet be copied to the input, or read through /dev/fd.
    stdin = descriptor === 0 ? text : `${stdin ?? UNKNOWN}\n${text}`;
  }
  const output = run({ ...context, stdin });
  const diverted = redirects.filter(
    ({ operator, descriptor = 1 }) => operator.includes(">") && descriptor === 1,
  );
  for (const { target } of diverted) noteWritten(target, output ?? "", shell);
  return diverted.length > 0 ? uncertain(output ?? "") : output;
}
