import { expect, test } from "vitest";
import { judgeLine, lines, misjudged, policyOf } from "./testing/policies";

const allowPatterns = [
  "cd *",
  "git status*",
  "git log*",
  "npm test*",
  "echo *",
  "ls",
  "find *",
  "timeout *",
  "sudo systemctl restart *",
  "npx tsc*",
  "printf *",
];
const rules = [
  { id: "tools", tools: ["shell.exec"], command: { allowPatterns } },
  { id: "files", tools: ["file.read", "file.write"], paths: { allow: ["${workspace}/**"] } },
];
const policy = policyOf(rules, "deny");

test("a line passes when every command and redirection in it is allowed", () => {
  const commands = lines`
    git status --short && git log -3
    git   'status'
    (cd web; npm test) > logs/test.txt 2>&1
    npm test < input.txt 2>/dev/null >&2
    npm test &> /dev/null
    echo "$(git log -1)"
    head=$(git log -1); echo "$head" > "$PWD/head.txt"
    for name in a b; do echo $name > $name.txt; done
    if [[ -d web ]]; then cd web; fi; npm test
    cd web && echo a > ../a.txt
    echo a | git log
    timeout 60 npm test
    find . -name '*.ts' -exec echo {} \;
    sudo systemctl restart nginx
    npx tsc --noEmit
    git status # and nothing else`;
  expect(misjudged(policy, "allow", commands)).toEqual([]);
});

test("a command is allowed only as written", () => {
  const commands = lines`
    /tmp/git status
    bin/git status
    GIT status
    "git status"
    git -c core.pager=x status
    git -C .. status
    PAGER=x git log
    env git status
    sudo git status
    bash -c 'git status'
    g=git; $g status
    $(echo git) status
    ls -la
    PATH=/tmp; git status
    export PATH=/tmp; git status
    for PATH in /tmp; do git status; done
    printf -v PATH /tmp; git status
    ((PATH=1)); git status
    x=1`;
  expect(misjudged(policy, "deny", commands)).toEqual([]);
});

test("an allowed command carries no other", () => {
  const commands = lines`
    git status & whoami
    git status || whoami
    git status⏎whoami
    git log | less
    git log <(whoami)
    echo ´whoami´
    echo §{a:-$(whoami)}
    echo $(( $(whoami) ))
    echo a <<A⏎$(whoami)⏎A
    git() { whoami; }; git status
    timeout 5 whoami
    find . -exec whoami \;
    sudo systemctl restart $(whoami)`;
  expect(misjudged(policy, "deny", commands)).toEqual([]);
});

test("a redirection must stay where files are allowed", () => {
  const commands = lines`
    echo a > ~/.profile
    echo a >> ../other/a
    echo a >| /tmp/a
    echo a 2> /tmp/a
    echo a >& /tmp/a
    echo a 3<> /tmp/a
    git log < /etc/passwd
    > /tmp/a
    { echo a; } > /tmp/a
    cd .. && echo a > a
    cd "$SOMEWHERE" && echo a > a
    if [[ -d a ]]; then cd /tmp; fi; echo a > a
    cd a/b/c/d; while [[ -d .. ]]; do cd ..; echo a > a; done
    echo a > 'a\b/../../a'
    echo a > "$TARGET"
    echo a > "$SOMEWHERE/../a"
    echo a > /home/kim/shop-2/a
    echo a > /HOME/kim/shop/a
    echo a > /dev/tcp/example.test/80`;
  expect(misjudged(policy, "deny", commands)).toEqual([]);
});

test("a broad match of a gated rule adds its gate and grants nothing", () => {
  const gate = {
    id: "gate",
    command: { allowPatterns: ["terraform apply*", "git log --all*"] },
    mode: "approve",
  };
  const gated = policyOf([...rules, gate], "deny");
  expect(judgeLine(gated, "cd infra && terraform apply")).toBe("hold:gate");
  expect(judgeLine(gated, "./terraform apply")).toBe("deny");
  expect(judgeLine(gated, "terraform apply; whoami")).toBe("deny");
  expect(judgeLine(gated, "git log -3 --all")).toBe("hold:gate");
});
