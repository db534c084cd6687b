import { type BuiltIn, notFound } from "./built-in.ts";

export const gitBashCmdlets: BuiltIn = {
  name: "git-bash-cmdlets",
  advice:
    "When bash does not find a cmdlet such as `Get-ChildItem` or `Select-String`, the shell is not PowerShell, " +
    "even on Windows. Use `ls`, `grep` and the like, or `powershell -Command '...'`.",
  why: "Some hosts run commands in Git Bash on Windows.",
  matches: (call) =>
    notFound(call).some((word) =>
      /^(?:Get|Set|New|Remove|Select|Test|Write|Copy|Move|Where|ForEach|Out|Start|Stop|Invoke)-[A-Z]\w+$/.test(word),
    ),
};
