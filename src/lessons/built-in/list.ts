import { backticksInQuotes } from "./backticks-in-quotes.ts";
import { bsdAwk } from "./bsd-awk.ts";
import { bsdCat } from "./bsd-cat.ts";
import { bsdDate } from "./bsd-date.ts";
import { bsdFind } from "./bsd-find.ts";
import { bsdGrep } from "./bsd-grep.ts";
import { bsdHead } from "./bsd-head.ts";
import { bsdReadlink } from "./bsd-readlink.ts";
import { bsdSedInPlace } from "./bsd-sed-in-place.ts";
import { bsdSedScript } from "./bsd-sed-script.ts";
import { bsdStat } from "./bsd-stat.ts";
import { bsdXargs } from "./bsd-xargs.ts";
import type { BuiltIn } from "./built-in.ts";
import { escapedBang } from "./escaped-bang.ts";
import { gitBashCmdlets } from "./git-bash-cmdlets.ts";
import { gitBashPaths } from "./git-bash-paths.ts";
import { gitEditor } from "./git-editor.ts";
import { gitIndexLock } from "./git-index-lock.ts";
import { keptDirectory } from "./kept-directory.ts";
import { noCoreutils } from "./no-coreutils.ts";
import { noTimeout } from "./no-timeout.ts";
import { oldBash } from "./old-bash.ts";
import { pager } from "./pager.ts";
import { powershellAnd } from "./powershell-and.ts";
import { powershellAssignment } from "./powershell-assignment.ts";
import { powershellHeredoc } from "./powershell-heredoc.ts";
import { powershellPolicy } from "./powershell-policy.ts";
import { powershellUnix } from "./powershell-unix.ts";
import { sandboxCache } from "./sandbox-cache.ts";
import { sandboxGit } from "./sandbox-git.ts";
import { sandboxListen } from "./sandbox-listen.ts";
import { sandboxNetwork } from "./sandbox-network.ts";
import { searchToolGone } from "./search-tool-gone.ts";
import { watchMode } from "./watch-mode.ts";
import { zshEquals } from "./zsh-equals.ts";
import { zshGlob } from "./zsh-glob.ts";
import { zshPath } from "./zsh-path.ts";
import { zshStatus } from "./zsh-status.ts";

/** Of two that match a call, the first counts. */
export const BUILT_INS: readonly BuiltIn[] = [
  zshGlob,
  zshEquals,
  zshStatus,
  zshPath,
  escapedBang,
  backticksInQuotes,
  bsdSedInPlace,
  bsdSedScript,
  bsdCat,
  bsdGrep,
  bsdDate,
  bsdStat,
  bsdReadlink,
  bsdHead,
  bsdXargs,
  bsdFind,
  bsdAwk,
  oldBash,
  noTimeout,
  noCoreutils,
  keptDirectory,
  gitEditor,
  pager,
  watchMode,
  powershellAnd,
  powershellAssignment,
  powershellPolicy,
  powershellUnix,
  powershellHeredoc,
  gitBashPaths,
  gitBashCmdlets,
  sandboxGit,
  sandboxCache,
  sandboxListen,
  sandboxNetwork,
  searchToolGone,
  gitIndexLock,
];
