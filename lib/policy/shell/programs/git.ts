import { GREP } from "./data";
import type { Program } from "./program";
import { scriptRunner, wrapper } from "./wrappers";

export const MESSAGE = "-m|--message=mention -F|--file=";
const VERIFY = "--no-verify --no-verbose --verify";

/** `+a:b` is a forced push to b, and `:b` deletes it. */
function refspec(operand: string): { spellings: string[]; flag?: string } {
  const branch = operand
    .slice(operand.indexOf(":") + 1)
    .replace(/^\+/, "")
    .replace(/^(?:refs\/)?heads\//, "");
  if (operand[0] === "+") return { spellings: [branch], flag: "--force" };
  return { spellings: [branch], flag: /^:./.test(operand) ? "--delete" : undefined };
}

export const GIT: Program = {
  flags: "-C=directory -c=name --config-env=name --git-dir= --work-tree= --namespace=name --attr-source=name",
  subcommands: {
    push: {
      flags: `-f|--force --force-with-lease --force-if-includes --follow-tags -d|--delete -n|--dry-run
              -u|--set-upstream --mirror --all --tags --prune -o|--push-option=name --repo=name
              --receive-pack|--exec=script ${VERIFY}`,
      operands: ["name"],
      respell: refspec,
    },
    commit: { flags: `${MESSAGE} -a|--all -n|--no-verify --amend --author=name --trailer=mention -C= -c=` },
    "merge|notes|revert|cherry-pick": { flags: `${MESSAGE} ${VERIFY}` },
    stash: { flags: MESSAGE, subcommands: { save: { operands: ["mention"] } } },
    tag: { flags: `${MESSAGE} -d|--delete -f|--force -a|--annotate`, operands: ["name"] },
    branch: {
      flags: "-d|--delete -f|--force -m|--move -r|--remotes -a|--all",
      shorthands: { "-D": "-d -f", "-M": "-m -f" },
      operands: ["name"],
    },
    reset: { flags: "--hard --soft --mixed --merge --keep" },
    clean: { flags: "-f|--force -n|--dry-run -e|--exclude=name" },
    "checkout|switch": { flags: "-f|--force|--discard-changes -b|-c|--create=name -B|-C=name" },
    add: { flags: "-f|--force -A|--all -u|--update" },
    rm: { flags: "-f|--force --cached", operands: ["replace"], operandsWith: { "--cached": ["name"] } },
    mv: { flags: "-f|--force", operands: ["replace"], copies: true },
    restore: { flags: "-s|--source=name -S|--staged -W|--worktree", operands: ["write"] },
    "log|show|diff|shortlog|rev-list": {
      flags:
        "--grep=mention -S=mention -G=mention --author=name --format=mention -n|--max-count=name --output=write",
    },
    grep: GREP,
    "check-ignore": { operands: ["name"] },
    config: { flags: "-f|--file=write --blob=", operands: ["name"] },
    rebase: { flags: `-x|--exec=script -i|--interactive ${VERIFY}` },
    clone: { flags: "-u|--upload-pack=script -b|--branch=name --depth=name", operands: ["read", "write"] },
    "fetch|pull|ls-remote": { flags: "--upload-pack=script -f|--force" },
    "difftool|mergetool": { flags: "-x|--extcmd=script" },
    "filter-branch": {
      flags: `--tree-filter=script --index-filter=script --env-filter=script --msg-filter=script
              --commit-filter=script --parent-filter=script --setup=script -f|--force`,
    },
    submodule: { subcommands: { foreach: scriptRunner() } },
    bisect: { subcommands: { run: wrapper() } },
  },
};
