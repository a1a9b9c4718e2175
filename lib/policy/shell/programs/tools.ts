import { GIT, MESSAGE } from "./git";
import type { Program, Programs } from "./program";
import { wrapper } from "./wrappers";

const IN_CONTAINER = `-e|--env=name --env-file= -u|--user=name -w|--workdir=name --index=name -v|--volume=
  --name=name -p|--publish=name --network|--net=name --entrypoint=name -d|--detach --mount= --platform=name
  -l|--label=name -h|--hostname=name -m|--memory=name --cpus=name --gpus=name --add-host=name --cap-add=name
  --cap-drop=name --device= --restart=name --pull=name --security-opt=name --shm-size=name --tmpfs=name
  --ulimit=name --pid=name --ipc=name --volumes-from=name --detach-keys=name`;

/** Podman's `--latest` stands for the container's name. */
const EXEC = wrapper(`${IN_CONTAINER} -l|--latest`, 1, { noOperandWith: "--latest" });

const CONTAINER_VERBS: Programs = {
  exec: EXEC,
  run: wrapper(IN_CONTAINER, 1),
  "rm|remove": { flags: "-f|--force -v|--volumes" },
  prune: { flags: "-f|--force -a|--all --volumes" },
};

const COMPOSE: Program = {
  flags: "-f|--file= -p|--project-name=name --profile=name --env-file= --project-directory=",
  moreValues: true,
  subcommands: {
    exec: wrapper(IN_CONTAINER, 1),
    run: wrapper(IN_CONTAINER, 1),
    down: { flags: "-v|--volumes" },
  },
};

const KUBE_SCOPE = "-n|--namespace=name --context|--kube-context=name --kubeconfig= -A|--all-namespaces";

const PACKAGE_VERBS: Programs = {
  "install|i|add": { flags: "-g|--global -D|--save-dev -f|--force", moreValues: true },
  "uninstall|remove|rm|un": { flags: "-g|--global", moreValues: true },
  "run|run-script": { moreValues: true },
  "test|t": { moreValues: true },
  "publish|pub": { moreValues: true },
  "exec|x|dlx": wrapper("-p|--package=name -c|--call=script -w|--workspace="),
};

const PACKAGE_MANAGER: Program = {
  flags: "-C|--prefix|--dir|--cwd= -w|--workspace= -F|--filter=name --registry=name",
  moreValues: true,
  subcommands: PACKAGE_VERBS,
};

/** Developer tools: how they spell their flags, and which of their words are only text. */
export const TOOLS: Programs = {
  git: GIT,
  "hg|svn|jj|sl": { flags: MESSAGE, moreValues: true },
  "gh|glab": {
    flags: `-b|--body=mention -t|--title=mention -n|--notes=mention -m|--message=mention --description=mention
            --comment=mention --search=mention -q|--jq=name -R|--repo=name -X|--method=name -F|--body-file|--field=`,
    moreValues: true,
    subcommands: {
      api: { flags: "-f|--raw-field=mention -F|--field= -X|--method=name -q|--jq=name", moreValues: true },
    },
  },
  "docker|podman|nerdctl": {
    flags: "-H|--host=name -c|--context=name --config= -l|--log-level=name",
    moreValues: true,
    subcommands: {
      exec: EXEC,
      run: wrapper(IN_CONTAINER, 1),
      create: wrapper(IN_CONTAINER, 1),
      rm: { flags: "-f|--force -v|--volumes" },
      "container|system|volume|image": { subcommands: CONTAINER_VERBS },
      compose: COMPOSE,
    },
  },
  "docker-compose": COMPOSE,
  "kubectl|oc": {
    flags: `${KUBE_SCOPE} -f|--filename= -l|--selector=name -o|--output=name -c|--container=name`,
    moreValues: true,
    subcommands: { "exec|run|debug|rsh": wrapper(`${KUBE_SCOPE} -c|--container=name --image=name`, 1) },
    respell(operand) {
      const [kind = ""] = operand.split("/");
      const names = KUBE_KINDS.find((spellings) => spellings.includes(kind)) ?? [];
      return { spellings: names.map((name) => name + operand.slice(kind.length)) };
    },
  },
  helm: {
    flags: `${KUBE_SCOPE} -f|--values= --set=name`,
    moreValues: true,
    subcommands: { "uninstall|delete|del|un": { flags: KUBE_SCOPE, moreValues: true } },
  },
  "terraform|tofu|terragrunt|packer|vault": { singleDash: true, moreValues: true },
  go: {
    flags: "-exec|--exec=name -toolexec|--toolexec=script -vettool|--vettool=script",
    singleDash: true,
    moreValues: true,
  },
  npm: PACKAGE_MANAGER,
  // These two run a package's program by its name alone.
  pnpm: { ...PACKAGE_MANAGER, mayWrap: true },
  yarn: {
    ...PACKAGE_MANAGER,
    mayWrap: true,
    subcommands: { ...PACKAGE_VERBS, "run|run-script": { moreValues: true, mayRun: true } },
  },
  "pip|pip3|apt|apt-get|brew|dnf|gem|aws|systemctl|openssl": { moreValues: true },
  cargo: { moreValues: true, subcommands: { watch: { flags: "-s|--shell=script", moreValues: true } } },
  "gcloud|az": { flags: "--command=script --scripts=script", moreValues: true },
  "pytest|jest|vitest|mocha": {
    flags: "-k=mention -t|--testNamePattern=mention -g|--grep=mention",
    moreValues: true,
  },
  "make|gmake": { flags: "-C|--directory=directory -f|--file|--makefile= -n|--dry-run", moreValues: true },
  curl: {
    flags: `-X|--request=name -H|--header= -d|--data|--data-binary|--data-ascii|--data-urlencode= --json=
            --data-raw=name -F|--form= -T|--upload-file= -o|--output=write -O|--remote-name -k|--insecure
            -L|--location -s|--silent -S|--show-error -f|--fail -u|--user=name -A|--user-agent=name
            -w|--write-out=name -c|--cookie-jar=write -D|--dump-header=write -K|--config=`,
    moreValues: true,
  },
  wget: {
    flags: "-O|--output-document=write -o|--output-file=write -P|--directory-prefix=write -q|--quiet",
    moreValues: true,
  },
  "kill|pkill|killall": {
    flags: "-9|-KILL|-SIGKILL -15|-TERM|-SIGTERM -s|-signal=flag",
    singleDash: true,
    operands: ["name"],
  },
  "psql|mysql|mariadb|sqlite3": { flags: "-c|--command= -e|--execute= -h|--host=name", moreValues: true },
};

const KUBE_KINDS = [
  ["namespace", "namespaces", "ns"],
  ["pod", "pods", "po"],
  ["deployment", "deployments", "deploy"],
  ["service", "services", "svc"],
  ["secret", "secrets"],
  ["node", "nodes", "no"],
];
