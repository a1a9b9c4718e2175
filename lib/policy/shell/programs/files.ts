import type { Program, Programs } from "./program";

const COPYING = "-f|--force -t|--target-directory= -T|--no-target-directory -S|--suffix=name -v|--verbose";

/** Changes the files that it is given, and with `-R` all that is below them. */
const changer = (flags: string): Program => ({
  flags,
  operands: ["write"],
  operandsWith: { "-R": ["replace"] },
});

/** Programs whose operands are files, and what they do to them. */
export const FILE_PROGRAMS: Programs = {
  rm: {
    flags: "-r|-R|--recursive -f|--force -d|--dir -v|--verbose -i|--interactive --no-preserve-root",
    onlyLetters: "dfiIPrRvWx",
    operands: ["replace"],
  },
  "rmdir|trash|trash-put|rimraf|srm": { operands: ["replace"] },
  "unlink|sudoedit|sponge|mkfifo|bzip2|xz|dos2unix|unix2dos": { operands: ["write"] },
  "gzip|gunzip": changer("-R|-r|--recursive"),
  "chattr|chflags|chcon": changer("-R|--recursive"),
  setfacl: changer("-R|--recursive -m|--modify=name -x|--remove=name --set=name -M|-X|--set-file="),
  "vi|vim|nvim|ex|ed|nano|emacs": { flags: "-c=code", operands: ["write"] },
  tee: { flags: "-a|--append", operands: ["write"] },
  touch: { flags: "-d|--date=name -r|--reference= -t=name", operands: ["write"] },
  mkdir: { flags: "-p|--parents -m|--mode=name", operands: ["write"] },
  truncate: { flags: "-s|--size=name -r|--reference=", operands: ["write"] },
  shred: { flags: "-f|--force -u|--remove -z|--zero -n|--iterations=name", operands: ["write"] },
  "chmod|chown|chgrp": {
    // A mode such as -x looks like a flag, so the first operand may already be a file.
    ...changer("-R|--recursive -f|--silent|--quiet -v|--verbose --reference="),
    respell: (operand) => ({ spellings: /^0\d{3}$/.test(operand) ? [operand.slice(1)] : [] }),
  },
  mv: { flags: COPYING, operands: ["replace"], copies: true },
  cp: { flags: `${COPYING} -r|-R|--recursive -a|--archive`, copies: true },
  ln: { flags: `${COPYING} -s|--symbolic`, copies: true },
  install: {
    flags: `${COPYING} -m|--mode=name -o|--owner=name -g|--group=name -d|--directory --strip-program=script`,
    operandsWith: { "-d": ["write"] },
    copies: true,
  },
  rsync: {
    flags: `-r|--recursive -a|--archive -e|--rsh=script --rsync-path=script --exclude=name --include=name
            -f|--filter=name --delete|--del --remove-source-files --chmod=name --chown=name --bwlimit=name
            --timeout=name --port=name --exclude-from= --include-from= --files-from= --log-file=write`,
    operandsWith: { "--remove-source-files": ["replace"] },
    copies: true,
  },
  scp: { flags: "-i= -F= -o=name -P=name -J=name -S=script", copies: true },
  sort: { flags: "-o|--output=write -k|--key=name -t|--field-separator=name --compress-program=script" },
  uniq: {
    flags: "-f|--skip-fields=name -s|--skip-chars=name -w|--check-chars=name",
    operands: ["read", "write"],
  },
  patch: {
    flags: "-i|--input= -o|--output=write -p|--strip=name -d|--directory=write",
    operands: ["write", "read"],
  },
  tar: {
    bareFlags: true,
    flags: `-c|--create -x|--extract|--get -f|--file= -C|--directory=directory --exclude=name --to-command=script
            -I|--use-compress-program=script --checkpoint-action=name --rsh-command=script
            -F|--info-script|--new-volume-script=script --remove-files`,
    operandsWith: { "--remove-files": ["replace"] },
  },
  unzip: { flags: "-d=write -x=name" },
  zip: {
    flags: "-x|--exclude=name -m|--move --unzip-command=script",
    operands: ["write", "read"],
    operandsWith: { "-m": ["write", "replace"] },
  },
  cut: { flags: "-d|--delimiter=name -f|--fields=name -c|--characters=name" },
  "head|tail": { flags: "-n|--lines=name -c|--bytes=name" },
  "ls|tree|du": { flags: "-I|--ignore|--exclude=name" },
  base64: { flags: "-d|-D|--decode -o|--output=write" },
  "source|.": { runs: { after: 0, as: "arguments" } },
  man: { flags: "-P|--pager=script" },
  find: { singleDash: true },
  dd: { namedOperands: true },
  "cat|tac|nl|less|more|bat|wc|stat|file|diff|cmp|comm|paste|xxd|od|hexdump|strings|df|column": {},
  "realpath|readlink|md5sum|sha1sum|sha256sum|shasum|info|cd|pushd|popd|mktemp|date|pwd": {},
};
