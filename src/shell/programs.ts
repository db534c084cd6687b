import { words } from "./words.ts";

/** What a row can say of a program or a subcommand. WORDS are the row's third column. */
export type Trait =
  | "looks" // It changes nothing.
  | "displays" // It prints what a file, a log or a server holds, so its output can look like any failure.
  | "lists" // It looks when given nothing but flags, and changes something when given a name.
  | "queries" // It asks a service or a registry, and only looks with one of WORDS as its subcommand.
  | "answers" // It exits 1 to say "no".
  | "searches" // It has done its job even if it could not read one file among many.
  | "filters" // In a pipe, it only shapes the output of the command before it.
  | "prepares" // It prepares the shell for the commands after it.
  | "assigns" // It sets or unsets the variables that it names, and no others.
  | "inert" // Preparing the shell, it changes neither a variable nor which program a name stands for.
  | "moves" // It changes the shell's directory.
  | "infallible" // It always exits 0.
  | "chore" // It handles files, the same way in every project.
  | "quick" // It ends at once, whatever stands beside it.
  | "waits" // It waits or serves, so nobody expects it to end.
  | "errand" // It finds something out or waits, and mends nothing.
  | "edits" // It rewrites source files.
  | "records" // It changes the history, and no file.
  | "formats" // It rewrites files as a formatter: always, or with one of WORDS.
  | "names" // Its arguments are names or text, and never a command to run.
  | "verbs" // Its first operand is a subcommand all the same. WORDS are the flags before it that take a value.
  | "twoVerbs" // Its subcommands are two words long.
  | "longFlags" // Its flags are words behind one dash, so `-run` is not `-r -u -n`.
  | "tellsVersion" // A lone `-v` asks for its version.
  | "shell" // It runs the command line after `-c`.
  | "interprets" // It runs a program from a file, its command line or standard input.
  | "runsFile" // Its first operand is one of the project's scripts.
  | "runsModule" // It runs the module after `-m`. WORDS take a value.
  | "packages" // It manages packages and runs their scripts. WORDS take a value.
  | "aims" // It names a package of the workspace with WORDS, instead of the usual flags.
  | "tasks" // It runs the targets that it is given. WORDS take a value.
  | "own" // It has no subcommands, so every target is the project's own.
  | "oneTask" // It takes one target, and what follows are that target's arguments.
  | "buildsAll" // Without a target, it builds `all`.
  | "announces" // It ends a failed task with a line of its own.
  | "projects" // What it runs, and which flags it takes, is up to each project.
  | "judges" // A runner in `read/runners/` reads it: always, or with one of WORDS as its subcommand or flag.
  | "wraps" // It starts the program that follows. WORDS take a value.
  | "operand" // A word of its own stands before that program, such as the duration of `timeout`.
  | "fetches" // It finds or fetches the package of the program that follows.
  | "plain" // As a wrapper, it changes nothing about what the command means or sees.
  | "times" // As a wrapper, it only measures or limits how long the command takes.
  | "confines" // It runs a command as someone else or somewhere else, or limits what it may do.
  | "same" // The programs of this row are one program, which systems install under different names.
  | "kin" // The programs of this row take one another's arguments.
  | "rivals"; // The programs of this row do one job, each with arguments of its own.

const UV_FLAGS = "--with --from --python -p --project --directory --package --group --extra --env-file";
const CONTAINER_FLAGS = "-e --env -w --workdir -u --user -v --volume --env-file --name";

/** `a b: x y/z` names the subcommands `a x`, `a y z`, `b x` and `b y z`. A program is all that its rows say. */
const TABLE: ReadonlyArray<[names: string, traits: Trait[], words?: string]> = [
  // The shell's own
  ["cd pushd popd", ["prepares", "moves"]],
  ["export set unset", ["prepares", "infallible"]],
  ["source . exit trap umask ulimit shopt alias local declare", ["prepares"]],
  ["export unset local declare typeset readonly read", ["assigns"]],
  ["set exit trap umask ulimit wait", ["inert"]],
  ["wait", ["prepares", "waits", "errand"]],
  ["sleep", ["looks", "infallible", "waits", "errand"]],
  ["echo printf true :", ["looks", "infallible"]],
  ["hash pkill pidof", ["names", "answers"]],

  // Looking and filtering
  ["cat head tail less more sed awk jq yq nl strings", ["looks", "displays", "filters"]],
  ["grep egrep fgrep rg", ["looks", "displays", "filters", "answers", "searches"]],
  ["ag ack diff", ["looks", "displays", "answers"]],
  ["bat journalctl", ["looks", "displays"]],
  ["ls find du", ["looks", "searches"]],
  ["cmp test [ [[ which whereis type command pgrep lsof false printenv", ["looks", "answers"]],
  ["wc sort uniq cut tr column xxd od", ["looks", "filters"]],
  ["ll tree fd pwd stat file df ps date whoami id uname hostname env comm netstat ss", ["looks"]],
  ["basename dirname realpath readlink man md5sum sha256sum shasum", ["looks"]],
  ["tee fold fmt tac rev base64 paste findstr Select-String Select-Object", ["filters"]],
  ["rg grep ag ack fd find tree", ["rivals"]],
  ["lsof ss netstat", ["rivals"]],
  ["fd fdfind", ["same"]],
  ["bat batcat", ["same"]],
  ["timeout gtimeout", ["same"]],

  // PowerShell's own
  ["Set-Location Push-Location Pop-Location", ["prepares", "moves"]],
  ["Write-Output Write-Host Start-Sleep", ["looks", "infallible"]],
  // Bash's grammar takes these keywords for programs.
  ["foreach elseif switch try catch finally param", ["looks", "infallible"]],
  ["Get-Content Select-String", ["looks", "displays"]],
  ["Get-ChildItem Get-Item Get-Location Get-Command Get-Process Test-Path Resolve-Path", ["looks"]],
  ["Where-Object Sort-Object Measure-Object Format-Table Format-List Out-String", ["looks", "filters"]],

  // Files, processes and servers
  ["mkdir rmdir rm cp mv ln touch chmod", ["names", "chore", "quick"]],
  ["sed perl patch mv rm cp tee ed", ["edits"]],
  ["kill pkill", ["names", "quick"]],
  ["chown tee killall open code vim vi nano emacs ssh scp rsync tar zip unzip watch", ["names"]],
  ["apt apt-get gem asdf nvm help info tldr whatis for", ["names"]],
  ["watch uvicorn gunicorn nodemon http.server http-server serve ngrok ping", ["waits"]],
  ["curl wget gh", ["names", "errand"]],
  ["curl wget gh glab sqlite3", ["displays"]],
  ["curl wget http", ["rivals"]],

  // Programs with subcommands
  ["git", ["names", "verbs"], "-C -c --git-dir --work-tree"],
  ["git: diff log show grep blame cat-file", ["looks", "displays"]],
  ["git: status rev-parse rev-list ls-files ls-tree ls-remote describe shortlog reflog", ["looks"]],
  ["git: merge-base check-ignore show-ref for-each-ref name-rev diff-tree diff-index count-objects", ["looks"]],
  ["git: diff diff-index grep check-ignore merge-base show-ref config", ["answers"]],
  ["git: branch tag remote", ["lists"]],
  ["git: checkout switch restore stash apply revert reset merge rebase pull cherry-pick mv rm", ["edits"]],
  ["git: add commit push tag", ["records"]],
  ["git: add stash checkout", ["quick"]],
  ["gh glab docker podman kubectl cargo go dotnet uv poetry mise pip brew deno", ["names", "verbs"]],
  ["gh glab docker podman aws gcloud az", ["twoVerbs"]],
  [
    "npm pnpm yarn pip docker podman kubectl gh glab brew nvm go pm2",
    ["queries"],
    "ls list view show info why outdated status logs ps inspect images version diff checks freeze",
  ],
  ["node npm pnpm yarn bun ruby php tsc gcc clang make", ["tellsVersion"]],
  ["find go gofmt terraform tofu packer vault java javac gcc g++ cc clang swift xcodebuild", ["longFlags"]],
  ["dotnet msbuild pwsh powershell openssl ffmpeg magick sqlite3", ["longFlags"]],

  // Shells and interpreters
  ["sh bash zsh dash ksh", ["shell", "interprets", "runsFile", "names", "kin"]],
  ["node python ruby", ["interprets", "runsFile", "names"]],
  ["deno perl", ["interprets", "names"]],
  ["bun php", ["interprets"]],
  ["bun tsx ts-node pwsh", ["runsFile"]],
  ["python py pypy pypy3 coverage", ["runsModule"], "-W -X"],
  ["node bun deno tsx ts-node npx", ["kin"]],
  ["python py uv poetry pip", ["kin"]],

  // Package managers and task runners
  ["npm", ["packages"], "-w --workspace --prefix -C --loglevel"],
  ["pnpm yarn bun", ["packages"], "-C --dir --prefix --cwd -F --filter --workspace --loglevel --reporter --env-file"],
  ["npm pnpm yarn bun npx bunx", ["kin"]],
  ["npm npx", ["aims"], "-w --workspace"],
  ["nx", ["aims"], "-p --projects"],
  ["make gmake", ["tasks", "buildsAll", "announces"], "-C --directory -f --file -I -o -W"],
  ["ninja", ["tasks", "buildsAll", "announces"], "-C -f -j -k"],
  ["just", ["tasks", "oneTask", "announces"], "-f --justfile -d --working-directory"],
  ["task", ["tasks", "announces"], "-d --dir -t --taskfile"],
  ["mise", ["tasks", "oneTask", "announces"], "-C --cd -E --env -j --jobs"],
  ["turbo", ["tasks", "announces"], "-F --filter --cwd --concurrency --output-logs"],
  ["nx", ["tasks"], "-p --projects --exclude -c --configuration --base --head --parallel"],
  ["lerna", ["tasks"], "--scope --ignore"],
  ["rake", ["tasks"], "-f -C"],
  ["composer", ["tasks", "oneTask"], "-d --working-dir"],
  ["poe", ["tasks", "oneTask"], "-C"],
  ["make gmake just task rake", ["own"]],
  ["pnpm bun", ["announces"]],
  ["gradle mvn tox", ["projects"]],
  ["make gmake gcc cc clang", ["kin"]],

  // Runners and formatters
  ["vitest jest mocha _mocha pytest py.test unittest gotestsum ctest rspec gradle gradlew mvn mvnw", ["judges"]],
  ["eslint prettier flake8 black rustfmt staticcheck gofmt gofumpt goimports rubocop swiftlint", ["judges"]],
  ["tsc vue-tsc tsgo mypy pyright basedpyright", ["judges"]],
  ["gcc g++ cc c++ clang clang++ cmake msbuild webpack tsup esbuild rollup", ["judges"]],
  ["node tsx", ["judges"], "--test"],
  ["playwright react-scripts mix", ["judges"], "test"],
  ["vite astro nuxt", ["judges"], "build"],
  ["next", ["judges"], "build lint"],
  ["bun", ["judges"], "build test"],
  ["go", ["judges"], "build test vet"],
  ["dotnet", ["judges"], "build test format"],
  ["cargo", ["judges"], "build b check c clippy test t nextest fmt"],
  ["biome", ["judges"], "check ci lint format"],
  ["ruff", ["judges"], "check format"],
  ["golangci-lint", ["judges"], "run"],
  ["black isort rustfmt", ["formats"]],
  ["prettier gofmt gofumpt goimports shfmt", ["formats"], "-w"],
  ["clang-format", ["formats"], "-i"],
  ["rubocop", ["formats"], "-a -A"],

  // Wrappers
  ["timeout gtimeout", ["wraps", "operand", "plain", "times"], "-s --signal -k --kill-after"],
  ["time", ["wraps", "plain", "times"], "-f -o"],
  ["nice", ["wraps", "plain", "times"], "-n"],
  ["exec", ["wraps", "plain", "times"], "-a"],
  ["command", ["wraps", "plain", "times"]],
  ["stdbuf", ["wraps", "plain", "times"], "-i -o -e"],
  ["nohup", ["wraps", "plain"]],
  ["xargs", ["wraps", "plain"], "-n -P -I -L -d"],
  ["env", ["wraps", "plain"], "-u --unset -C --chdir"],
  ["cross-env corepack", ["wraps"]],
  ["xvfb-run", ["wraps"], "-s -n --server-args"],
  ["npx pnpx bunx", ["wraps", "fetches"], "-p --package -w --workspace"],
  ["c8 nyc", ["wraps"], "-r --reporter"],
  ["uvx", ["wraps"], UV_FLAGS],
  ["uv: run tool/run", ["wraps"], UV_FLAGS],
  ["poetry pipenv pdm: run", ["wraps"]],
  ["pipx: run", ["wraps"], "--spec"],
  ["conda mamba micromamba: run", ["wraps"], "-n --name -p --prefix"],
  ["bundle rbenv pyenv asdf: exec", ["wraps"]],
  ["fnm: exec", ["wraps"], "--using"],
  ["volta: run", ["wraps"], "--node --npm --pnpm --yarn"],
  ["nvm direnv: exec", ["wraps", "operand"]],
  ["rustup: run", ["wraps", "operand"]],
  ["docker: exec compose/exec compose/run", ["wraps", "operand"], CONTAINER_FLAGS],
  ["docker-compose: exec run", ["wraps", "operand"], CONTAINER_FLAGS],
  ["docker podman nerdctl docker-compose podman-compose nerdctl-compose", ["confines", "kin"]],
  ["sudo", ["wraps", "confines"], "-u -g"],
  ["doas su runuser pkexec setpriv ssh kubectl chroot firejail bwrap sandbox-exec", ["confines"]],
  ["unshare nsenter flock prlimit systemd-run", ["confines"]],
];

/** For each name and trait, the words of every row that says so. Names of one row share one set. */
const KNOWN = new Map<string, Partial<Record<Trait, ReadonlySet<string>[]>>>();
for (const [names, traits, list = ""] of TABLE) {
  const [programs = "", verbs] = names.split(": ");
  const suffixes = verbs?.split(" ").map((verb) => ` ${verb.replace("/", " ")}`) ?? [""];
  const set = words(list);
  for (const name of programs.split(" ").flatMap((program) => suffixes.map((suffix) => program + suffix))) {
    const known = KNOWN.get(name) ?? {};
    for (const trait of traits) known[trait] = [...(known[trait] ?? []), set];
    KNOWN.set(name, known);
  }
}

/** Python and pip are often installed under their version: `python3.12`. */
const rowsOf = (name: string, trait: Trait): ReadonlySet<string>[] | undefined =>
  (KNOWN.get(name) ?? KNOWN.get(name.replace(/^(python|pip)[\d.]+$/, "$1")))?.[trait];

/** Whether a program, or a subcommand such as `git diff`, has any of these traits. */
export const has = (name: string, ...traits: Trait[]): boolean => traits.some((trait) => rowsOf(name, trait));

/** The third column of the row that gives a program this trait. Undefined if none does. */
export const wordsFor = (name: string, trait: Trait): ReadonlySet<string> | undefined => rowsOf(name, trait)?.[0];

export const shareRow = (trait: Trait, one: string, other: string): boolean =>
  rowsOf(one, trait)?.some((row) => rowsOf(other, trait)?.includes(row)) ?? false;

export const namesWith = (trait: Trait): string[] => [...KNOWN.keys()].filter((name) => has(name, trait));
