import type { Program, Programs } from "./program";

/** A program that runs the rest of its words, after its own flags and this many operands. */
export const wrapper = (flags = "", after = 0, more: Program = {}): Program => ({
  flags,
  runs: { after, as: "command" },
  ...more,
});

/** A program that joins the rest of its words and hands them to a shell. */
export const scriptRunner = (flags = "", after = 0, more: Program = {}): Program => ({
  flags,
  runs: { after, as: "script" },
  ...more,
});

export const WRAPPERS: Programs = {
  "builtin|nohup|setsid|busybox|toybox|unbuffer|chronic|nocorrect|noglob|catchsegv|eatmydata": wrapper(),
  "torsocks|proxychains|proxychains4|valgrind|winpty|cross-env|linux32|linux64": wrapper("-f="),
  command: wrapper("", 0, { inertWith: ["-v", "-V"] }),
  exec: wrapper("-a=name"),
  time: wrapper("-f|--format=name -o|--output=write"),
  env: wrapper("-u|--unset=name -C|--chdir=directory -S|--split-string=script -a|--argv0=name -P="),
  "sudo|doas|run0|pkexec": wrapper(
    `-u|--user=name -g|--group=name -h|--host=name -p|--prompt=name -C|--close-from=name -D|--chdir=directory
     -R|--chroot= -r|--role=name -t|--type=name -T|--command-timeout=name -U|--other-user=name -a|--auth-type=name
     -s|--shell -i|--login -l|--list -e|--edit`,
    0,
    { opensShell: ["-s", "-i"], inertWith: ["-l", "-e"], operandsWith: { "-e": ["write"] } },
  ),
  su: {
    flags: "-c|--command|--session-command=script -s|--shell= -g|--group=name -G|--supp-group=name",
    operands: ["name"],
    opensShell: true,
  },
  runuser: wrapper("-c|--command=script -u|--user=name -g|--group=name -s|--shell=", 0, { opensShell: true }),
  "gosu|su-exec|setuidgid": wrapper("", 1),
  sg: scriptRunner("-c=script", 1, { opensShell: true }),
  script: wrapper("-c|--command=script -T|--log-timing=write", 1, {
    operands: ["write", "read"],
    opensShell: true,
  }),
  timeout: wrapper("-s|--signal=name -k|--kill-after=name", 1),
  nice: wrapper("-n|--adjustment=name"),
  ionice: wrapper("-c|--class=name -n|--classdata=name -p|--pid=name"),
  "taskset|faketime": wrapper("", 1),
  chrt: wrapper("-T|--sched-runtime=name -P|--sched-period=name -D|--sched-deadline=name", 1, {
    leadingOperand: /^\d+$/,
  }),
  setarch: wrapper("", 1, { leadingOperand: /^(?:linux\d|uname26|i\d86|x86|arm|aarch|ppc|s390|mips|riscv)/ }),
  stdbuf: wrapper("-i|--input=name -o|--output=name -e|--error=name"),
  caffeinate: wrapper("-t=name -w=name"),
  fakeroot: wrapper("-l|--lib= -i= -s=write", 0, { opensShell: true }),
  flock: wrapper("-w|--wait|--timeout=name -E|--conflict-exit-code=name -c|--command=script", 1),
  chroot: wrapper("--userspec=name --groups=name", 1, { opensShell: true }),
  unshare: wrapper("-R|--root= -w|--wd= -S|--setuid=name -G|--setgid=name", 0, { opensShell: true }),
  nsenter: wrapper("-t|--target=name -S|--setuid=name -G|--setgid=name", 0, { opensShell: true }),
  "strace|ltrace": wrapper("-e=name -o|--output=write -p|--attach=name -s=name -u=name -E=name -P= -a=name"),
  "systemd-run": wrapper("-u|--unit=name -p|--property=name -E|--setenv=name -M|--machine=name --uid=name"),
  "xvfb-run": wrapper("-s|--server-args=name -n|--server-num=name -e|--error-file=write -f|--auth-file="),
  sshpass: wrapper("-p=name -f= -d=name -P=name"),
  xargs: wrapper(
    `-I=name -J=name -i|--replace -a|--arg-file= -d|--delimiter=name -E=name -L=name -n|--max-args=name
     -P|--max-procs=name -s|--max-chars=name --process-slot-var=name -0|--null`,
  ),
  parallel: scriptRunner("-j|--jobs|-P=name -n|-N|--max-args=name -S|--sshlogin=name -a|--arg-file= -I=name"),
  watch: scriptRunner("-n|--interval=name -q|--equexit=name -x|--exec"),
  "at|batch": { operands: ["name"], opensShell: true },
  eval: scriptRunner(),
  trap: { operands: ["script", "name"] },
  ssh: scriptRunner(
    "-B= -b= -c= -D= -E=write -e= -F= -I= -i= -J= -L= -l=name -m= -O= -o=name -P= -p= -Q= -R= -S= -W= -w=",
    1,
    { operands: ["name"], opensShell: true, noShellWith: ["-N", "-T", "-G", "-O", "-W", "-f", "-V", "-Q"] },
  ),
  "npx|pnpx|bunx": wrapper("-p|--package=name -c|--call=script -w|--workspace="),
  uvx: wrapper("--from=name --with=name -p|--python=name"),
  "straza|straza.cjs": {
    subcommands: { exec: wrapper(), run: wrapper("--budget=name --on-exceed=name") },
    moreValues: true,
  },
  direnv: { subcommands: { exec: wrapper("", 1) } },
  "poetry|pipenv|pdm|hatch|pipx|rye|pixi": { moreValues: true, subcommands: { run: wrapper() } },
  "bundle|rbenv|pyenv|asdf|nvm|volta": { subcommands: { exec: wrapper() } },
  "conda|mamba|micromamba": { subcommands: { run: wrapper("-n|--name=name -p|--prefix= --cwd=") } },
  uv: {
    moreValues: true,
    subcommands: {
      run: wrapper(
        `--with=name -p|--python=name --project= --directory= --env-file= --extra=name --group=name
         --package=name`,
      ),
    },
  },
};
