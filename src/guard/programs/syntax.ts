/**
 * The options of programs and of their subcommands, as far as they take a value or have another spelling.
 *
 * - `--force|-f`: one option, known by its first spelling. A closing `=` takes a value; `?` takes one that is attached.
 * - `-D>--delete,--force`: it means those.
 * - `+`: the first operand is a subcommand. `*`: the subcommands have these options too.
 * - `^`: options end at the first operand. `~`: long ones may be cut short. `1`: `-abc` is one option.
 */
const FORCE = "--force|-f";
const DRY = "--dry-run|-n";
const RECURSIVE = "--recursive|-r|-R";
const COPY = `~ ${FORCE} --target-directory|-t= --no-target-directory|-T --suffix|-S=`;
const CONTAINER = "--env|-e= --env-file= --user|-u= --workdir|-w= --detach-keys= --index=";
const NEW_CONTAINER =
  `^ ${CONTAINER} --volume|-v= --publish|-p= --name= --network|--net= --entrypoint= --mount= --platform= ` +
  "--label|-l= --memory|-m= --cpus= --hostname|-h= --add-host= --restart= --pull= --device= --gpus= --cap-add= " +
  "--cap-drop= --security-opt= --tmpfs= --link= --volumes-from= --shm-size= --ulimit= --expose= --dns= --ipc= --pid=";
const PACKAGE_RUNNER = "^ --package|-p= --call|-c= --workspace|-w= --registry= --cache= --prefix=";
const CONTEXT = "--after-context|-A= --before-context|-B= --context|-C= --max-count|-m=";
const SEARCH = `--regexp|-e= --file|-f= --files-with-matches|-l ${CONTEXT}`;

export const SYNTAX: Readonly<Record<string, string>> = {
  // Programs that start another
  sudo: "^ --user|-u= --group|-g= --host|-h= --prompt|-p= --chdir|-D= --close-from|-C= --chroot|-R= --role|-r= --type|-t= --command-timeout|-T= --other-user|-U= --list|-l --edit|-e --shell|-s --login|-i",
  doas: "^ -u= -C=",
  su: "--command|-c= --shell|-s= --group|-g= --user|-u=",
  env: "^ --unset|-u= --chdir|-C= --split-string|-S= --argv0|-a= -P=",
  time: "^ --format|-f= --output|-o=",
  timeout: "^ --signal|-s= --kill-after|-k=",
  nice: "^ --adjustment|-n=",
  ionice: "^ --class|-c= --classdata|-n=",
  stdbuf: "^ --input|-i= --output|-o= --error|-e=",
  exec: "^ -a=",
  nohup: "^",
  command: "^",
  taskset: "^",
  flock: "^ --timeout|--wait|-w= --conflict-exit-code|-E=",
  strace: "^ -o= -e= -p= -s= -u= -E= -P=",
  caffeinate: "^ -t= -w=",
  "xvfb-run": "^ --server-args|-s= --server-num|-n= --error-file|-e= --auth-file|-f=",
  dotenv: "^ -e= -v= -c= --file|-f=",
  watch: "^ --interval|-n= --exec|-x",
  script: "--command|-c=",
  xargs:
    "^ -I|-J= --replace|-i? --max-args|-n= --max-procs|-P= -L= --delimiter|-d= --arg-file|-a= -E= --max-chars|-s= --null|-0",
  parallel:
    "^ --jobs|-j|-P= -I= --max-args|-n|-N= --delimiter|-d= --arg-file|-a= --halt= --timeout= --colsep= --joblog=",
  concurrently: "--names|-n= --prefix|-p= --prefix-colors|-c= --success|-s= --max-processes|-m=",
  ssh: "^ -B= -b= -c= -D= -E= -e= -F= -I= -i= -J= -L= -l= -m= -O= -o= -p= -Q= -R= -S= -W= -w=",
  sshpass: "^ -p= -f= -d= -P=",
  sh: "^ -o= -O= --rcfile|--init-file= -c|--command",
  node: "^ --require|-r= --import= --loader= --eval|-e= --print|-p= --conditions|-C= --env-file=",
  python: "^ -W= -X= -c=",
  npx: PACKAGE_RUNNER,
  uvx: "^ --from= --with= --python|-p=",
  uv: "+ --directory= --project=",
  "uv run": "^ --with= --python|-p= --project= --directory= --package= --extra= --group= --env-file=",
  poetry: "+ --directory|-C=",
  "poetry run": "^",
  bundle: "+",
  "bundle exec": "^",
  conda: "+",
  "conda run": "^ --name|-n= --prefix|-p= --cwd=",
  direnv: "+",
  "direnv exec": "^",
  "nix-shell": "--run|--command=",

  // Package managers
  npm: `+ * ${FORCE} --global|-g --yes|-y --save-dev|-D --prefix|-C= --workspace|-w= --registry= --loglevel= --tag= --access= --otp= --userconfig= --cache= --scope= --script-shell= --location= --omit= --include= --package= --call|-c=`,
  "npm run": "+",
  pnpm: "+ * --global|-g --recursive|-r --dir|-C= --filter|-F= --registry= --loglevel= --reporter= --tag= --access= --otp= --package= --shell-mode|-c",
  "pnpm run": "+",
  "pnpm exec": "^",
  "pnpm dlx": "^",
  yarn: "+ * --cwd= --registry= --tag= --access= --otp=",
  "yarn run": "+",
  "yarn exec": "^",
  "yarn dlx": PACKAGE_RUNNER,
  bun: "+ * --cwd= --filter|-F=",
  "bun run": "+",
  "bun x": PACKAGE_RUNNER,
  make: "--directory|-C= --file|-f= --dry-run|--just-print|-n",

  // Containers
  docker: "+ --host|-H= --context|-c= --config= --log-level|-l=",
  "docker exec": `^ ${CONTAINER}`,
  "docker run": NEW_CONTAINER,
  "docker rm": `${FORCE} --volumes|-v`,
  "docker rmi": FORCE,
  "docker system": "+",
  "docker system prune": `${FORCE} --all|-a`,
  "docker volume": "+",
  "docker compose":
    "+ --file|-f= --project-name|-p= --profile= --env-file= --project-directory= --ansi= --progress=",
  "docker compose exec": `^ ${CONTAINER}`,
  "docker compose run": NEW_CONTAINER,
  "docker compose down": "--volumes|-v --timeout|-t= --rmi=",
  kubectl:
    "+ * --namespace|-n= --context= --kubeconfig= --cluster= --user= --server|-s= --container|-c= --filename|-f= --selector|-l= --output|-o= --all-namespaces|-A --image= --as= --request-timeout=",
  terraform: "+ * 1",

  // Git
  git: "+ -C= -c= --git-dir= --work-tree= --namespace= --config-env=",
  "git push": `~ ${FORCE} ${DRY} --force-with-lease>--force-with-lease,--force --force-if-includes --follow-tags --delete|-d --set-upstream|-u --push-option|-o= --repo= --receive-pack= --mirror --no-verify --tags --all`,
  "git reset": "~ --hard --soft --mixed --merge --keep --help",
  "git clean": `~ ${FORCE} ${DRY} --exclude|-e= --interactive|-i --quiet|-q`,
  "git checkout": `~ ${FORCE} -b= -B= --orphan= --patch|-p --track|-t --ours --theirs`,
  "git switch": `~ --force|-f|--discard-changes --create|-c= --force-create|-C=`,
  "git restore": "~ --staged|-S --worktree|-W --source|-s= --patch|-p",
  "git branch": `~ ${FORCE} --delete|-d --move|-m -D>--delete,--force -M>--move,--force --format=`,
  "git tag": `~ ${FORCE} --delete|-d --message|-m= --file|-F= --format=`,
  "git commit":
    "~ --message|-m= --file|-F= --reuse-message|-C= --reedit-message|-c= --author= --date= --no-verify|-n --all|-a --amend --no-edit --gpg-sign|-S? --untracked-files|-u?",
  "git merge": "--message|-m= --strategy|-s= --strategy-option|-X=",
  "git rebase": "--exec|-x= --interactive|-i --onto= --strategy|-s= --strategy-option|-X=",
  "git pull": `${FORCE} --rebase|-r`,
  "git fetch": `${FORCE} --prune|-p`,
  "git add": `${FORCE} ${DRY} --all|-A`,
  "git rm": `~ ${FORCE} ${DRY} --cached`,
  "git mv": `~ ${FORCE} ${DRY}`,
  "git diff": "--output= -S= -G=",
  "git log": "--output= -S= -G= --grep=",
  "git archive": "--output|-o= --format= --prefix=",
  "git grep": SEARCH,
  "git stash": "+ * --message|-m= --all|-a --include-untracked|-u",
  "git worktree": `+ * ${FORCE} -b= -B=`,
  "git remote": "+",
  "git reflog": "+",
  "git bisect": "+",
  "git bisect run": "^",
  "git submodule": `+ * ${FORCE}`,
  "git submodule foreach": "^",

  // Files
  rm: `~ ${FORCE} ${RECURSIVE} --dir|-d --verbose|-v`,
  rmdir: "~",
  shred: "--iterations|-n= --size|-s= --remove|-u",
  cp: `${COPY} ${RECURSIVE} --archive|-a>--archive,--recursive --parents --symbolic-link|-s`,
  mv: COPY,
  ln: `${COPY} --symbolic|-s --relative|-r --no-dereference|-n`,
  install: `${COPY} --directory|-d --mode|-m= --owner|-o= --group|-g=`,
  rsync: `--recursive|-r --archive|-a>--archive,--recursive ${DRY} --rsh|-e= --exclude= --include= --filter|-f= --exclude-from= --include-from= --files-from= --chmod= --chown= --bwlimit= --timeout= --port= --link-dest= --log-file=`,
  scp: "--recursive|-r -P= -i= -o= -F= -J= -l= -c= -S=",
  touch: "~ --date|-d= --reference|-r= -t=",
  mkdir: "~ --mode|-m= --parents|-p",
  mktemp: "--directory|-d --tmpdir|-p? --suffix=",
  truncate: "~ --size|-s= --reference|-r=",
  chmod: "~ --recursive|-R --reference=",
  tee: "~ --append|-a",
  dd: "",
  sed: "~ --in-place|-i|-I? --expression|-e= --file|-f= --line-length|-l= --quiet|-n",
  perl: "^ -i? -e|-E= -I= -M? -m? -F? -x? -C? -r=",
  awk: "^ --file|-f= --assign|-v= --field-separator|-F= --include|-i= --source|-e=",
  jq: "--from-file|-f= --indent= --arg= --argjson=",
  yq: "--inplace|--in-place|-i --output-format|-o= --input-format|-p= --indent|-I=",
  sort: "~ --output|-o= --key|-k= --field-separator|-t= --buffer-size|-S= --temporary-directory|-T=",
  uniq: "--skip-fields|-f= --skip-chars|-s= --check-chars|-w=",
  curl: "--output|-o= --remote-name|-O --output-dir= --dump-header|-D= --cookie-jar|-c= --request|-X= --header|-H= --data|-d|--data-binary|--data-raw|--data-ascii|--data-urlencode|--json= --form|-F= --upload-file|-T= --user|-u= --user-agent|-A= --cookie|-b= --referer|-e= --max-time|-m= --write-out|-w= --proxy|-x= --config|-K= --continue-at|-C= --range|-r= --retry= --connect-timeout= --insecure|-k",
  wget: "--output-document|-O= --output-file|-o|--append-output|-a= --directory-prefix|-P= --header= --user-agent|-U= --tries|-t= --timeout|-T= --input-file|-i= --post-data= --execute|-e=",
  tar: "--file|-f= --directory|-C= --create|-c|--append|-r|--update|-u --extract|--get|-x --to-stdout|-O --exclude= --files-from|-T= --exclude-from|-X= --strip-components=",
  zip: "-x= -i=",
  unzip: "-d= -x= -P=",
  gzip: "--stdout|--to-stdout|-c --keep|-k --decompress|--uncompress|-d --list|-l --test|-t --suffix|-S= --threads|-T=",
  patch: "--input|-i= --output|-o= --strip|-p= --directory|-d= --reject-file|-r= --fuzz|-F=",
  cat: "",
  head: "--lines|-n= --bytes|-c=",
  cut: "--delimiter|-d= --fields|-f= --characters|-c= --bytes|-b=",
  grep: `${SEARCH} ${RECURSIVE} --include= --exclude= --exclude-dir=`,
  rg: `${SEARCH} --glob|-g= --iglob= --type|-t= --type-not|-T= --replace|-r= --max-depth= --threads|-j=`,
  find: "1",
  kill: "1 -9|-KILL|-SIGKILL",

  // Database clients
  psql: "--command|-c= --file|-f= --output|-o= --dbname|-d= --host|-h= --port|-p= --username|-U= --set|--variable|-v= --pset|-P= --field-separator|-F=",
  mysql:
    "--execute|-e|--init-command= --user|-u= --host|-h= --port|-P= --database|-D= --socket|-S= --password|-p?",
  sqlite3: "1 -cmd|-c|-s= -init|-f= -separator= -newline= -nullvalue= -vfs=",
  sqlcmd: "-Q|-q= -i= -S= -U= -P= -d=",
  clickhouse: "--query|-q= --queries-file=",
  cockroach: "--execute|-e= --file|-f=",

  trellis:
    "+ * --file|-f= --directory|-C= --format= --help|-h --version|-V --yes|-y --workflow= --profile= --param= --plan= --jobs|-j= --reason= --run= --key= --output|-o= --base= --top= --clock= --clock-edge= --scope= --period= --signals= --ignore= --outcome= --to=",
  "trellis wave": "+",
  "trellis hook": "+",
  "trellis ci": "+",
  "trellis worktree": "+",
  "trellis scenario": "+",
};

/** Programs that are used as the first of their row is. */
const FAMILIES = [
  "sh bash zsh dash ksh ash mksh fish csh tcsh",
  "su runuser",
  "nohup builtin setsid chronic unbuffer busybox cross-env corepack valgrind",
  "timeout gtimeout",
  "taskset chrt",
  "strace ltrace",
  "node nodejs tsx ts-node",
  "npx pnpx bunx",
  "poetry pipenv pdm hatch pipx pixi rye",
  "conda mamba micromamba",
  "make gmake just",
  "docker podman nerdctl",
  "kubectl oc",
  "terraform tofu",
  "rmdir unlink",
  "rimraf trash trash-put",
  "chmod chown chgrp",
  "tee sponge",
  "sed gsed",
  "perl ruby",
  "awk gawk mawk nawk",
  "gzip gunzip bzip2 bunzip2 xz unxz",
  "cat tac nl less more bat wc od xxd hexdump strings base64 diff cmp comm paste rev fold column zcat",
  "head tail",
  "grep egrep fgrep",
  "rg ag",
  "psql pgcli usql",
  "mysql mariadb mycli mysqlsh",
  "sqlite3 sqlite duckdb litecli",
  "clickhouse clickhouse-client",
  "cockroach cqlsh",
  "trellis trellis.cjs trellis.js trellis.mjs trellis-gates",
  "source .",
  "export declare typeset local readonly",
  "read mapfile readarray getopts unset",
].join(" | ");

export function familyOf(program: string): string {
  if (/^python[\d.]*$/.test(program)) return "python";
  const at = /[ |]/.test(program) ? -1 : ` ${FAMILIES} `.indexOf(` ${program} `);
  if (at < 0) return program;
  const start = FAMILIES.lastIndexOf("| ", at);
  const first = start < 0 ? 0 : start + 2;
  return FAMILIES.slice(first, FAMILIES.indexOf(" ", first));
}

/** Other names of subcommands. An empty one is left out, as `container` is in `docker container rm`. */
export const ALIASES: Readonly<Record<string, string>> = {
  "npm run-script": "run",
  "npm rum": "run",
  "npm urn": "run",
  "npm i": "install",
  "npm add": "install",
  "npm x": "exec",
  "npm t": "test",
  "npm rm": "uninstall",
  "npm remove": "uninstall",
  "npm un": "uninstall",
  "npm pub": "publish",
  "pnpm run-script": "run",
  "pnpm i": "install",
  "yarn npm": "",
  "docker container": "",
  "git remote rm": "remove",
};
