import { lines } from "./policies";

/** The kind of line that a coding agent writes all day. They are judged, never run. */
export const ORDINARY_COMMANDS = lines`
  ls
  ls -la
  ls -lah ~/projects
  ls src/**/*.ts 2>/dev/null | head -20
  pwd && ls -1
  tree -L 2 -I 'node_modules|.git'
  cat package.json | jq '.scripts'
  cat ~/.gitconfig
  cat .claude/settings.json
  head -n 50 README.md
  tail -f logs/app.log | grep --line-buffered ERROR
  wc -l $(git ls-files '*.ts')
  sed -n '10,40p' src/index.ts
  sed -i 's/foo/bar/g' src/*.ts
  sed -i '' -e 's#http:#https:#' docs/*.md
  awk -F, 'NR > 1 { sum += $3 } END { print sum }' data.csv
  awk '/start|stop/ { print $1 }' log.txt | sort | uniq -c | sort -rn
  cut -d: -f1 /etc/passwd
  diff -u old.txt new.txt || true
  diff <(sort a.txt) <(sort b.txt)
  grep -rn "TODO\|FIXME" --include='*.ts' src
  grep -rl 'strazactl' docs | xargs wc -l
  grep -c '' src/*.ts
  rg -n 'function \w+\(' -t ts
  rg --files | rg '\.test\.ts$'
  rg -l oldName | xargs sed -i 's/oldName/newName/g'
  find . -name '*.ts' -not -path './node_modules/*'
  find . -name '*.pyc' -delete
  find . -type f -name '*.orig' -exec rm {} +
  find . -type d -empty -delete
  find . -type f -delete
  find src -name '*.js' -print0 | xargs -0 grep -l require
  find ~ -maxdepth 2 -name '*.code-workspace'
  find . -name '*.sh' -exec bash -n {} \;
  find . -name '*.md' -exec sh -c 'wc -l "$1"' _ {} \;
  fd -e rs | head
  du -sh * | sort -h
  df -h .
  stat -c '%s %n' dist/*
  file bin/tool
  mkdir -p src/{api,ui,lib}/tests
  touch src/api/{index,types}.ts
  cp .env.example .env
  cp -r templates/base/. .
  cp -a dist/* /tmp/site/
  mv old.ts new.ts
  mv build/* .
  mv report.pdf ~/
  ln -s ../shared shared
  rm notes.txt
  rm -f *.log
  rm -r dist
  rm -f "$tmp"
  rm -r "$BUILD_DIR"/cache
  rmdir empty
  chmod +x scripts/*.sh
  chmod -R u+w .
  tar czf release.tgz dist
  tar -xzf node.tgz -C /tmp --strip-components=1
  unzip -o archive.zip -d vendor
  zip -r site.zip public -x '*.map'
  rsync -av --delete dist/ /tmp/site/
  rsync -a ../template/ ./
  git status
  git status --porcelain | wc -l
  git diff --stat HEAD~3..HEAD
  git diff --name-only main...HEAD -- '*.ts'
  git log --oneline --graph -20
  git log --format='%h %an %s' --since='2 weeks ago'
  git --no-pager show HEAD:src/index.ts
  git blame -L 10,20 src/app.ts
  git add -A && git commit -m "Fix the parser"
  git add . ':!*.lock'
  git commit -m "$(cat <<'EOF'⏎Don't run rm -rf in the clean script⏎⏎It removed ´dist´ (and more).⏎EOF⏎)"
  git commit --amend --no-edit
  git checkout -b feature/login
  git checkout -- src/app.ts
  git switch -c fix/typo origin/main
  git restore --staged .
  git restore .
  git stash && git pull --rebase && git stash pop
  git push -u origin "$(git branch --show-current)"
  git fetch --all --prune
  git rebase -i --autosquash main
  GIT_EDITOR=true git rebase --continue
  GIT_SEQUENCE_EDITOR="sed -i 's/^pick/fixup/'" git rebase -i HEAD~2
  git merge --no-ff topic -m 'Merge topic'
  git cherry-pick abc123^..def456
  git tag -a v1.2.0 -m "Release 1.2.0"
  git rm -r --cached .idea
  git mv lib src
  git clean -fdx
  git worktree add ../hotfix main
  git submodule update --init --recursive
  git config user.email dev@example.test
  git config alias.lg 'log --format=%C(auto)%h'
  git config --get core.editor
  git clone --depth 1 https://example.test/repo.git /tmp/repo
  git branch --merged | grep -v main | xargs -r git branch -d
  cd "$(git rev-parse --show-toplevel)" && git ls-files | wc -l
  gh pr create --title "Add login" --body "$(cat <<'EOF'⏎## Summary⏎- it's done⏎EOF⏎)"
  gh pr view 12 --json title,body -q .body
  gh run list --limit 5
  gh api repos/acme/shop/pulls --jq '.[].title'
  npm install
  npm ci && npm run build
  npm i -D vitest @types/node
  npm test -- --reporter=dot -t 'removes with rm -rf'
  npm run lint -- --fix 2>&1 | tail -30
  npm run dev > /tmp/dev.log 2>&1 &
  npm ls react || echo missing
  npm version patch --no-git-tag-version
  npx tsc --noEmit -p .
  npx prettier --write "src/**/*.{ts,tsx}"
  npx playwright test --project=chromium
  npx create-next-app@latest web --ts
  npx rimraf dist
  pnpm -r --filter './packages/*' build
  pnpm exec eslint . --max-warnings 0
  yarn workspace web add zod
  bun run build
  bun test
  deno task dev
  node --version
  node scripts/seed.js --count=10
  node -e "console.log(require('./package.json').version)"
  node -p 'process.versions.v8'
  node -e 'console.log(/a(b)/.exec("ab"))'
  node --input-type=module <<'EOF'⏎console.log(´§{1 + 1}´)⏎EOF
  NODE_ENV=production node dist/server.js
  NODE_OPTIONS=--max-old-space-size=4096 npm run build
  ./node_modules/.bin/jest --ci
  "$(npm root)/.bin/tsc" -b
  export NVM_DIR="$HOME/.nvm" && [ -s "$NVM_DIR/nvm.sh" ] && . "$NVM_DIR/nvm.sh" && nvm use 20
  python3 -m venv .venv && source .venv/bin/activate
  pip install -r requirements.txt
  pip install -e '.[dev]'
  python -m pytest -x -q tests/test_api.py::test_login
  pytest -k "login and not slow" --cov=app
  python manage.py migrate
  "$PYTHON" manage.py test
  §{PYTHON:-python3} setup.py sdist
  "$VIRTUAL_ENV"/bin/ruff check .
  python3 -c 'import sys, platform; print(sys.version, platform.system())'
  python3 - <<'EOF'⏎import json⏎print(json.load(open("a.json"))["name"])⏎EOF
  python3 -m http.server 8000 &
  python --version
  "$PYTHON" -m pip install --upgrade pip
  $MAKE install
  uv run pytest
  uv sync --frozen
  poetry run mypy app
  conda run -n ml python train.py
  black . && isort .
  cargo build --release
  cargo test -- --nocapture
  cargo clippy --all-targets -- -D warnings
  RUST_LOG=debug cargo run --bin server
  go build ./...
  go test -race -run 'TestA|TestB' ./pkg/...
  go mod tidy && gofmt -l .
  GOOS=linux GOARCH=arm64 go build -ldflags "-s -w" -o bin/app
  make
  make -j"$(nproc)" all
  make -C docs clean html
  cmake -S . -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build
  $CC -O2 -Wall -o main main.c && ./main
  ./configure --prefix="$HOME/.local"
  ./gradlew test --tests '*LoginTest'
  mvn -q -DskipTests package
  java -jar target/app.jar --port 8080
  bundle exec rspec spec/models
  ruby -e 'puts RUBY_VERSION'
  perl -pi -e 's/\r$//' *.txt
  php artisan migrate
  dotnet test --no-build
  swift build
  docker build -t shop:dev .
  docker compose up -d db
  docker compose logs --tail=50 web
  docker compose exec -T db psql -U app -c 'select count(*) from users;'
  docker run --rm -v "$PWD":/app -w /app node:20 npm test
  docker run --rm alpine sh -c 'echo hello'
  docker ps --format '{{.Names}}\t{{.Status}}'
  docker rm -f $(docker ps -aq)
  kubectl get pods -n shop -o wide
  kubectl logs -f deploy/web --since=10m
  kubectl exec deploy/web -- printenv PORT
  kubectl apply -f - <<EOF⏎kind: ConfigMap⏎metadata: { name: "$NAME" }⏎EOF
  helm template web ./chart --set image.tag=dev
  terraform init && terraform plan -out=tf.plan
  aws s3 ls s3://bucket/prefix/
  psql "$DATABASE_URL" -c "select * from users where name = 'O''Neil'"
  sqlite3 app.db '.tables'
  redis-cli ping
  curl -s http://localhost:3000/health | jq .
  curl -s http://localhost:3000/api | python3 -m json.tool
  curl -s http://localhost:3000/api | python3 -c 'import json, sys; print(json.load(sys.stdin))'
  curl -fsSL -o tool.tgz https://example.test/tool.tgz && tar xzf tool.tgz
  curl -X POST -H 'Content-Type: application/json' -d '{"a": [1, 2]}' localhost:3000/items
  code=$(curl -s -o /dev/null -w '%{http_code}' localhost:3000); echo "$code"
  wget -q https://example.test/data.csv
  ssh -T git@example.test
  ssh deploy@example.test 'uptime && df -h'
  scp dist/app.tgz deploy@example.test:/tmp/
  eval "$(ssh-agent -s)"
  eval "$(pyenv init -)"
  eval "$(/opt/homebrew/bin/brew shellenv)"
  source <(kubectl completion bash)
  source ~/.bashrc
  set -a; . ./config.env; set +a
  export $(grep -v '^#' config.env | xargs)
  export PATH="$HOME/.cargo/bin:$PATH"
  set -euo pipefail; ./scripts/check.sh
  bash scripts/setup.sh --quiet
  bash -n scripts/deploy.sh
  bash -lc 'npm run build'
  bash --version | head -1
  bash <<'EOF'⏎set -e⏎echo one⏎EOF
  sh -c 'echo "$0"' hello
  shellcheck -s bash scripts/*.sh
  which bash zsh node
  command -v docker >/dev/null 2>&1 && echo yes || echo no
  type -a python
  env | sort | grep -i proxy
  echo $SHELL $?
  echo "§{PATH//:/$'\n'}"
  echo aGVsbG8= | base64 -d
  printf '%-10s %s\n' name value
  date +%Y-%m-%dT%H:%M:%S
  uname -a; id; whoami
  ps aux | grep '[n]ode'
  lsof -ti :3000 | xargs kill
  kill %1; wait
  time npm run build
  timeout 30 npm test
  nohup node server.js > server.log 2>&1 &
  sudo apt-get install -y jq
  sleep 2 && curl -I localhost:8080
  for f in src/*.ts; do echo "$f: $(wc -l < "$f")"; done
  for f in *.jpeg; do mv "$f" "§{f%.jpeg}.jpg"; done
  for d in packages/*/; do (cd "$d" && npm test); done
  for d in api web docs; do cd $d; npm ci; cd ..; done
  for i in {1..1000}; do for j in {1..100}; do echo $((i * j)); done; done
  for i in $(seq 1 30); do curl -sf localhost:3000 && break; sleep 1; done
  for ((i = 0; i < 3; i++)); do echo "try $i"; done
  while IFS=, read -r name age; do echo "$name is $age"; done < people.csv
  until pg_isready -q; do sleep 1; done
  if [ -f yarn.lock ]; then yarn; elif [ -f pnpm-lock.yaml ]; then pnpm i; else npm i; fi
  [[ "$CI" == true && $(uname) =~ ^(Linux|Darwin)$ ]] && echo ci
  case "$(uname -m)" in x86_64) arch=amd64 ;; arm64 | aarch64) arch=arm64 ;; esac; echo $arch
  files=(a.ts b.ts); npx eslint "§{files[@]}"; echo "§{#files[@]} files"
  declare -A ports=([web]=3000 [api]=4000); for k in "§{!ports[@]}"; do echo "$k §{ports[$k]}"; done
  mapfile -t names < <(git diff --name-only); printf '%s\n' "§{names[@]}"
  retry() { for n in 1 2 3; do "$@" && return; done; }; retry npm ci
  tmp=$(mktemp); trap 'rm -f "$tmp"' EXIT; sort data > "$tmp"
  total=0; for n in 1 2 3; do total=$((total + n)); done; echo $total
  cat > src/config.ts <<'EOF'⏎export const url = ´§{host}/api´; // don't edit⏎EOF
  cat <<EOF >> notes.md⏎Built on $(date) by $USER⏎EOF
  tee tsconfig.json > /dev/null <<'EOF'⏎{ "compilerOptions": { "strict": true } }⏎EOF
  apply_patch <<'EOF'⏎*** Begin Patch⏎*** Add File: clean.sh⏎+rm -rf dist⏎*** End Patch⏎EOF
  { echo '# Changes'; git log --oneline -5; } > CHANGES.md
  npm run build \⏎  && npm test \⏎  || exit 1
  openssl rand -hex 16
  sha256sum dist/* > SHA256SUMS
  straza status
  straza doctor
  straza exec -- npm install`;
