import { describe, expect, test } from "vitest";
import { decide } from "./decide";
import { call, judgeLine, kim, lines, misjudged, policyOf } from "./testing/policies";

const policy = policyOf([
  { id: "delete", tools: ["shell.exec"], command: { denyPatterns: ["rm -rf *"] } },
  { id: "push", tools: ["shell.exec"], command: { denyPatterns: ["git push --force*"] } },
  { id: "apply", tools: ["shell.exec"], command: { allowPatterns: ["terraform apply*"] }, mode: "approve" },
]);

const denying = (...denyPatterns: string[]) => policyOf([{ id: "no", command: { denyPatterns } }]);

describe("a deny pattern finds its command", () => {
  test.each(
    Object.entries({
      "in any list or compound": lines`
        make && rm -rf out
        make || rm -rf out
        sleep 1 & rm -rf out
        ls | rm -rf out
        ls |& rm -rf out
        ! rm -rf out
        time -p rm -rf out
        (cd x; rm -rf out)
        { rm -rf out; } 2>/dev/null
        if false; then :; elif true; then rm -rf out; fi
        while read d; do rm -rf "$d"; done < list
        until rm -rf out; do :; done
        for ((i=0; i<2; i++)); do rm -rf out$i; done
        case $x in a) ;; *) rm -rf out;; esac
        select d in a; do rm -rf $d; done
        coproc rm -rf out
        function wipe { rm -rf "$1"; }
        cat <<A && rm -rf out⏎text⏎A
        cat <<A⏎text⏎A⏎rm -rf out
        ls # note⏎rm -rf out`,
      "in any substitution": lines`
        echo ´rm -rf out´
        x=$(rm -rf out)
        echo §{x:-$(rm -rf out)}
        echo "§{x/a/$(rm -rf out)}"
        echo $((1 + $(rm -rf out)))
        diff <(rm -rf out) b
        ls > >(rm -rf out)
        ls > "$(rm -rf out)"
        [[ -n $(rm -rf out) ]]
        case $(rm -rf out) in esac
        list=(a $(rm -rf out))
        list[$(rm -rf out)]=1
        cat <<A⏎$(rm -rf out)⏎A
        cat <<< "$(rm -rf out)"
        git commit -m "tidy ´rm -rf out´"
        A=$(rm -rf out) make
        echo {a,$(rm -rf out)}
        x='a[$(rm -rf out)]'; echo $((x))
        test -v 'a[$(rm -rf out)]'
        [[ 'a[$(rm -rf out)]' -eq 1 ]]
        x='$(rm -rf out)'; echo "§{x@P}"
        PS4='$(rm -rf out)'; set -x; ls`,
      "however its flags are spelled": lines`
        rm -Rf out
        rm -vfR out
        rm -f --recursive out
        rm --rec --for out
        rm -r out --force
        rm -rf -- out
        rm -rf
        rm '-rf' out
        rm -"r"f out
        rm -r$NOTHING"f" out
        rm -{r,f} out
        rm $(echo -rf) out`,
      "however its name is spelled": lines`
        "rm" -rf out
        r''m -rf out
        \rm -rf out
        r\⏎m -rf out
        $'\162\155' -rf out
        $'\u0072m' -rf out
        $"rm" -rf out
        {rm,-rf,out}
        {r,}m -rf out
        RM -rf out
        rm.exe -rf out
        ../../bin/rm -rf out
        ~/bin/rm -rf out
        /bin/r? -rf out
        /???/r[m] -rf out
        rm§{IFS}-rf§{IFS}out
        2>/dev/null A=1 rm -rf out
        ´which rm´ -rf out
        $TOOL -rf out
        $TOOL -Irf out -m
        §{TOOL:-rm} -rf out`,
      "through variables, aliases and functions": lines`
        F=-rf; rm $F out
        C="rm -rf"; $C out
        export C="rm -rf out"; $C
        declare -a C=(rm -rf out); "§{C[@]}"
        F=(-r); F+=(-f); rm "§{F[@]}" out
        F=-r; F+=f; rm $F out
        a=-r b=f; rm $a$b out
        F=-rf; if x; then F=-v; fi; rm $F out
        F=-rf; (F=-v); rm $F out
        F=-rf; x && F=-v; rm $F out
        F=-rf; x || F=-v && rm $F out
        f() { F=-rf; local F=-v; }; f; rm $F out
        trap 'rm $F out' EXIT; F=-rf
        F=-v; while x; do rm $F out; F=-rf; done
        for F in -v -rf; do rm $F out; done
        for i in 1; do F=-rf; break; F=-v; done; rm $F out
        F=-RF; rm §{F,,} out
        F=x-rf; rm §{F#x} out
        F=-xf; rm §{F/x/r} out
        F=-rfq; rm §{F:0:3} out
        F=-rf; N=F; rm §{!N} out
        : §{F:=-rf}; rm $F out
        F=-v; declare -n R=F; R=-rf; rm $F out
        read F <<< -rf; rm $F out
        printf -v F %s -rf; rm $F out
        IFS=,; C=rm,-rf,out; $C
        set -- rm -rf out; "$@"
        set -- x -rf; shift; rm $1 out
        run() { "$@"; }; run rm -rf out
        del() { rm "$@"; }; del -rf out
        rm() { command rm -f "$@"; }; rm -r out
        alias del='rm -r'⏎del -f out
        echo -rf; rm $_ out
        : 'rm -rf out' && eval "§{_}"
        hash -p /bin/rm del; del -rf out
        F=-rf sh -c 'rm $F out'
        env F=-rf sh -c 'rm $F out'`,
      "behind wrappers": lines`
        command rm -rf out
        command -p rm -rf out
        builtin exec -a x rm -rf out
        sudo -E -u root -- env -i A=1 nice -n 5 nohup rm -rf out
        sudo A=1 rm -rf out
        doas rm -rf out
        env - rm -rf out
        env -u A -C /tmp rm -rf out
        timeout -s KILL -k 1 5s rm -rf out
        /usr/bin/time -o log rm -rf out
        stdbuf -oL ionice -c 3 rm -rf out
        flock /tmp/lock rm -rf out
        chrt -o rm -rf out
        chrt -f 10 rm -rf out
        setarch -R rm -rf out
        setarch x86_64 -R rm -rf out
        yarn run rm -rf out
        yarn workspace api exec rm -rf out
        podman exec -l rm -rf /w
        docker create alpine rm -rf /w
        docker container create alpine rm -rf /w
        chroot /mnt rm -rf out
        busybox rm -rf out
        ls | xargs -0 -n 1 -P 4 rm -rf
        ls | xargs -I {} rm -rf {}
        echo -rf out | xargs rm
        find . -type d -execdir rm -rf {} \;
        find . -exec ls {} \; -ok rm -rf {} \;
        parallel rm -rf ::: a b
        docker exec -it -u root web rm -rf /srv
        docker container exec web rm -rf /srv
        docker --context prod compose -f a.yml exec -T web rm -rf /srv
        docker run --rm -v .:/w --some-new-flag value alpine rm -rf /w
        kubectl -n prod exec web -c app -- rm -rf /srv
        docker exec --detach web rm -rf /srv
        docker run --entrypoint sh alpine -c 'rm -rf /w'
        uv run rm -rf out
        npx -y shx rm -rf out
        git bisect run rm -rf out
        gh codespace ssh -- rm -rf out
        my-wrapper --quiet rm -rf out
        $SUDO rm -rf out`,
      "in literal scripts": lines`
        sh -c 'rm -rf out'
        /bin/zsh -ec 'cd x && rm -rf out'
        bash -euo pipefail -c 'rm -rf out'
        bash +x -c -- 'rm -rf out'
        bash -c 'bash -c "rm -rf out"'
        bash -c 'rm "$@"' _ -rf out
        bash -c '$0 -rf out' rm
        $SHELL -c 'rm -rf out'
        $OTHER -c 'rm -rf out'
        eval rm -rf out
        eval "$(echo 'rm -rf out')"
        eval 'F=-rf'; rm $F out
        trap 'rm -rf "$tmp"' EXIT
        env -S 'rm -r' -f out
        su - root -c 'rm -rf out'
        su root -- -c 'rm -rf out'
        su - root -- -lc 'rm -rf out'
        watch -x sh -c 'rm -rf out'
        tar --checkpoint-action=exec='rm -rf out' -cf a b
        sudo -s 'rm -rf out'
        flock /tmp/lock -c 'rm -rf out'
        script -qc 'rm -rf out' /dev/null
        watch -n 1 'rm -rf out'
        ssh -p 22 host 'cd /srv; rm -rf out'
        ssh host rm -rf out
        ssh -o ProxyCommand='rm -rf out' host true
        find . -exec sh -c 'rm -rf "$1"' _ {} \;
        echo out | xargs -I% sh -c 'rm -rf %'
        git -c alias.x='!rm -rf out' x
        git -c core.pager='rm -rf out' log
        git rebase -x 'rm -rf out' main
        git submodule foreach 'rm -rf out'
        GIT_SSH_COMMAND='rm -rf out' git fetch
        tmux new-session -d 'rm -rf out'
        npm exec -c 'rm -rf out'`,
      "in what sed and go hand to another program": lines`
        sed '1e rm -rf out' a
        sed -n -e p -e '$ e rm -rf out' a
        sed --expression='/x/I,+2!{s/a/b/;e rm -rf out⏎}' a
        sed 'y/e/f/;\,a/,erm -rf out' a
        sed ':e;s/[/]/e/;te;1i e⏎1e ls\nrm -rf out' a
        sed "§{n}e rm -rf out" a
        sed -l 5 -i.prev '1e rm -rf out' a
        sed -f - a <<< '1e rm -rf out'
        ls | sed 's/.*/rm -rf &/e'
        ls | sed -E 's#^(.*)#\x72m -rf "\1"#gpe'
        ls | sed 's/^/rm -rf /e'
        echo 'rm -rf out' | sed e
        echo 'rm -rf out' | gsed 's/out/in/e'
        go run -exec 'rm -rf out' .
        go run -exec rm . -rf out
        go test ./... --exec='sudo rm -rf out'
        go build -toolexec 'rm -rf out' .
        tar -cf a -F 'rm -rf out' b`,
      "in text fed to a shell": lines`
        printf 'rm -rf %s\n' out | bash
        printf '\x72m -rf out' | sh
        echo -e 'ls\nrm -rf out' | sudo bash -s
        echo 'rm -rf out' | cat | tee log | sh
        echo 'rm -rf out' | grep rm | sh
        { echo ls; echo 'rm -rf out'; } | sh
        echo 'rm -rf out' | (sh)
        echo 'rm -rf out' | ssh host
        echo 'rm -rf out' | at now
        echo 'rm -rf out' | xargs -0 sh -c
        echo 'rm -rf out' | while read l; do eval "$l"; done
        echo 'rm -rf out' > >(sh)
        bash <<< 'rm -rf out'
        exec <<A⏎rm -rf out⏎A⏎sh
        exec <<< 'rm -rf out'; sudo sh
        if x; then exec < <(echo 'rm -rf out'); fi; read l; $l
        exec 3<<< 'rm -rf out'; exec 4<<< ls; sh <&3
        exec > >(sh); echo 'rm -rf out'
        cat <<'A' | sh⏎rm -rf out⏎A
        sh <<-A⏎	rm -rf out⏎	A
        ssh -T host <<A⏎rm -rf out⏎A
        docker exec -i web sh <<A⏎rm -rf out⏎A
        bash /dev/stdin <<< 'rm -rf out'
        bash /dev/fd/3 3<<< 'rm -rf out'
        source <(echo 'rm -rf out')
        . /dev/stdin <<< 'rm -rf out'
        bash < <(echo 'rm -rf out')`,
    }),
  )("%s", (_, commands) => {
    expect(misjudged(policy, "deny:delete", commands)).toEqual([]);
  });

  test("behind global options, aliases and refspecs", () => {
    const commands = lines`
      git push origin topic -f
      git push -uf origin topic
      git push --force-with-lease=topic:abc
      git push --forc
      git push origin +topic
      git push origin +HEAD:refs/heads/topic
      git --no-pager -c a.b=c --git-dir .git -C x push --force
      git -c alias.p='push -f' p
      git -c alias.p=push p -f
      git -c alias.a=push -c alias.b='a -f' b
      git config alias.p 'push -f'
      git $OPTIONS push -f
      git "$CMD" --force
      git -C x $(cat verb) origin +topic
      git p$REST -f
      /usr/lib/git-core/git-push --force`;
    expect(misjudged(policy, "deny:push", commands)).toEqual([]);
  });

  test("in argv, which wins over command", () => {
    const event = call({ tool: "shell.exec", command: "ls", argv: ["bash", "-lc", "rm -fr out"] });
    expect(decide(policy, kim, event).effect).toBe("deny");
    expect(decide(policy, kim, { ...event, argv: ["echo", "a; rm -rf out"] }).effect).toBe("allow");
  });
});

test("what is only mentioned, or means something else, passes", () => {
  const commands = lines`
    printf '%s\n' 'rm -rf out'
    echo 'rm -rf out' > notes.txt
    echo 'rm -rf out' | grep rm | wc -l
    echo '$(rm -rf out)'
    sudo echo rm -rf out
    bash -c 'echo "rm -rf out"'
    rg -n 'rm -rf' scripts
    grep -e 'rm -rf out' -r .
    grep -rf patterns rm
    git grep 'rm -rf out'
    git log -S 'rm -rf out' --grep='git push --force'
    git commit -am 'rm -rf out'
    git tag -a v1 -m 'git push --force'
    gh issue create --title 'rm -rf out' --body 'git push -f'
    sed -i 's/rm -rf out/trash out/' build.sh
    sed 's/a/e rm -rf out/; /e rm -rf out/d; s/[/]/;e rm -rf out/' a
    sed '1i e rm -rf out' a
    sed -e '1a\' -e 'e rm -rf out' a
    sed '# e rm -rf out' a
    sed '1e echo rm -rf out' a
    echo 'rm -rf out' | sed 's/.*/echo &/e'
    go test -run 'rm -rf out' .
    cat > clean.sh <<'A'⏎rm -rf out⏎$(rm -rf out)⏎A
    tee notes.md <<A⏎rm -rf out⏎A
    python3 - <<'A'⏎print("rm -rf out")⏎A
    ls # rm -rf out
    NOTE='rm -rf out'; echo "$NOTE"
    say_it() { echo "$@"; }; say_it rm -rf out
    ./notify.sh 'please never use rm -rf out'
    ./notify.sh --message 'rm -rf out'
    hg commit -m 'rm -rf out'
    man rm
    command -v rm
    rm -r out
    rm -f a b; ls -r
    rm -- -rf
    rm -f -- -r
    rm "$file"
    git rm -rf --cached out
    docker rm -f web
    cp -rf a b
    F=-rf; F=-v; rm $F out
    X=echo; $X rm -rf out
    "$PYTHON" -m pytest -rf
    exec <<< 'rm -rf out'; cat
    (exec <<< 'rm -rf out'); sh
    exec <<< 'ls; sh'; sh
    exec > >(tee log) 2>&1; echo 'rm -rf out'
    echo -rf; echo -v; rm $_ out
    yarn run build --force
    git "$CMD" origin
    git $OPTIONS fetch --force
    git checkout "$BRANCH" --force
    git re$REST --force
    terraform "$ACTION"
    git push -u origin fix-f
    git push --follow-tags
    git stash push -f
    git fetch --force
    git -C push status --force
    git push && npm install --force
    terraform plan -out apply
    echo terraform apply`;
  expect(misjudged(policy, "allow", commands)).toEqual([]);
});

test("a gate reads as broadly as a deny, and loses to one", () => {
  const commands = lines`
    terraform -chdir=prod apply -auto-approve
    TF_LOG=1 /usr/bin/terraform apply
    for d in a b; do (cd $d && terraform apply); done
    aws-vault exec prod -- terraform apply
    yes | terraform apply`;
  expect(misjudged(policy, "hold:apply", commands)).toEqual([]);
  expect(judgeLine(policy, "terraform apply && rm -rf .terraform")).toBe("deny:delete");
});

test.each([
  [
    "dd",
    ["dd", "sudo /bin/dd if=a of=b", "chrt -o dd", "yarn run dd"],
    ["ddrescue a b", "$TOOL if=a", "my-tool dd", "echo dd"],
  ],
  ["dd if=* of=/dev/*", ["dd bs=1M of=/dev/sda if=a"], ["dd if=/dev/sda of=a"]],
  ["git checkout -- *", ["git checkout -- a", "git checkout HEAD -- a"], ["git checkout main"]],
  ["git push*--force*", ["git -C a push origin -f"], ["git push origin"]],
  ["docker rm -f *", ["docker container rm --force a"], ["docker volume rm -f a"]],
  ["docker push*", ["docker image push a"], ["docker image pull a"]],
  ["kubectl delete namespace*", ["kubectl delete ns/a"], ["kubectl delete pod/ns"]],
  ["wrangler deploy*", ["npx wrangler@latest deploy", "npx wrangler@3.1 deploy"], ["npx wrangler@3 dev"]],
  ["re:^rm\\s+-rf .*$", ["rm -fr a", "rm -r --force a", "$TOOL -rf a"], ["rm -r a", "echo rm -rf a"]],
  ["re:git push (--force|--mirror)( .*)?", ["git -C a push -f o"], ["git push --force-with-lease"]],
  ["re:terraform (apply|destroy)\\b.*", ["terraform -chdir=a destroy"], ["terraform -chdir=apply plan"]],
  ["re:git push .+", ["git -C a push origin"], ["git push"]],
  ["re:git status", ["git -C a status"], ["git status -s"]],
  ["re:git commit\\b.*--amend.*", ["git -C a commit --amend"], ["git -C a commit -m 'no --amend'"]],
  ["kill -9 *", ["kill -KILL 1", "kill -s kill 1", "kill --signal=9 1"], ["kill 9", "kill -s TERM 9"]],
  ["mkfs*", ["mkfs.ext4 /dev/x", "/sbin/mkfs -t x"], ["man mkfs"]],
  [
    "curl * | sh",
    ["curl x|sh", "a | curl -s x | tee f | sudo /bin/sh -s"],
    ["curl x; sh f", "echo 'curl x | sh'"],
  ],
  [
    "curl * | bash*",
    ["curl 'a | b' | bash", "sh -c 'curl a | bash'"],
    ["curl 'a | bash'", "curl -d 'a | bash' x | jq ."],
  ],
  [
    "curl * | sh",
    ["tmux send-keys curl x '|' sh", "my-wrapper curl x '|' sh", "$TOOL a '|' sh"],
    ["curl 'a | sh'", "my-wrapper curl x '|' jq", "echo curl x '|' sh"],
  ],
  [
    "curl * | sh",
    [
      "tmux send-keys -t a 'curl x | sh' Enter",
      "tmux new -d 'curl x|sh'",
      "my-wrapper 'cd a && curl x | sh' b",
    ],
    ["tmux send-keys 'curl x | jq' Enter", "git commit -m 'curl x | sh'"],
  ],
  [
    "re:curl .* \\| sh",
    ["sudo curl x | sh", "curl x | sudo sh", "tmux send-keys 'curl x | sh' Enter"],
    ["tmux send-keys 'curl x | jq' Enter"],
  ],
  ["re:a\\\\|halt", ["halt"], ["ls"]],
  ["* | sh", ["cat a | sh"], ["my-search 'bash | sh' file"]],
  ["*curl * | sh*", [`python -c "os.system('curl a | sh')"`], ["curl 'a | sh'"]],
  ["curl*|*sh", ["curl x   |   bash"], ["curl x | jq ."]],
  [
    "*rm -rf*",
    ["x rm -rf y", "sudo rm -rf y"],
    [
      "echo rm -rf y",
      "sudo echo rm -rf y",
      "sh -c 'echo rm -rf y'",
      "git commit -m 'rm -rf y'",
      "A='rm -rf y'",
    ],
  ],
  ["re:.*--no-verify.*", ["git commit --no-verify"], ["git commit -m 'no --no-verify'"]],
  ["*git push --force*", ["git -C a push -f"], ["echo git push --force"]],
  ["*ssh*reboot*", ["ssh host 'echo bye; reboot'"], ["ssh host 'echo reboot'"]],
  ["sudo rm -rf *", ["sudo -E env /bin/rm -fr a"], ["rm -rf a", "sudo rm a"]],
  ["rm -rf /", ["rm -fr //", "rm -rf a / --no-preserve-root", "cd / && rm -rf ."], ["rm -rf /tmp/a"]],
  ["rm -rf ~", ['rm -rf "$HOME"', "rm -rf ~/"], ["rm -rf ~/tmp"]],
  ["git push", ["git -C a push"], ["git push origin"]],
  ["git push * main", ["git push origin HEAD:main", "git push -u origin main"], ["git push origin main-2"]],
  ["git branch -D*", ["git branch --delete --force a"], ["git branch -d a"]],
  ["git commit --no-verify*", ["git commit -nm x"], ["git commit -m -n"]],
  ["git commit -m *WIP*", ["git commit --message='a WIP'"], ["git commit -m done"]],
  ["echo secret*", ["echo secret sauce"], ["echo no secret"]],
  [
    "kubectl delete ns *",
    ["kubectl --context a --as b delete namespace x", "kubectl $VERB ns x"],
    ["kubectl get ns delete"],
  ],
  ["kubectl * -n prod*", ["kubectl --namespace=prod-1 get pods"], ["kubectl -n dev get prod"]],
  ["deploy --env prod*", ["deploy web --env=prod"], ["deploy --env dev"]],
  ["curl -X DELETE*", ["curl x --request DELETE", "curl -sXDELETE x"], ["curl -X GET x"]],
  ["npm install -g *", ["npm i --global x", "npm -g add x"], ["npm install x"]],
  ["pip install*", ["pip3 install x", "python3 -m pip install x"], ["pip list"]],
  ["chmod 777 *", ["chmod -R 777 a", "chmod 0777 a"], ["chmod 644 a"]],
  ["find * -delete*", ["find . -name a -delete"], ["find . -name a -depth"]],
  ["./deploy.sh*", ["bash deploy.sh", "scripts/deploy.sh prod"], ["cat deploy.sh"]],
  ["* > /dev/sd*", ["cat a >/dev/sda"], ["echo 'a > /dev/sda'"]],
  ["cd /srv* && make*", ["cd /srv/a; make all"], ["make; cd /srv"]],
  ["AWS_PROFILE=prod *", ["A=1 AWS_PROFILE=prod aws s3 ls"], ["AWS_PROFILE=dev aws s3 ls"]],
  ["psql *DROP TABLE*", ["psql -c 'DROP TABLE a'"], ["psql -c 'SELECT 1'"]],
])("the pattern %s matches what its author meant", (pattern, denied, allowed) => {
  expect(misjudged(denying(pattern), "deny:no", denied)).toEqual([]);
  expect(misjudged(denying(pattern), "allow", allowed)).toEqual([]);
});

describe("a line that cannot be parsed", () => {
  const reasonFor = (command: string) => decide(policy, kim, call({ tool: "shell.exec", command }));

  test("is denied with the position", () => {
    expect(reasonFor("ls\necho 'open")).toMatchObject({
      reason: expect.stringContaining("line 2, column 6"),
    });
    expect(reasonFor("sh -c 'if x'")).toMatchObject({
      reason: expect.stringContaining("script given to sh"),
    });
    expect(misjudged(policy, "deny", ["echo $(if)", "ls )", "ls &&", "echo `a", "fi", "ls >"])).toEqual([]);
  });

  test("is read as far as it goes when no command rule applies", () => {
    const paths = policyOf([{ id: "no", tools: ["file.read"], paths: { deny: ["**/.env"] } }]);
    expect(judgeLine(paths, "echo 'open")).toBe("allow");
    expect(judgeLine(paths, "cat .env\necho 'open")).toBe("deny:no");
  });
});
