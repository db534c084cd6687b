import { type BuiltIn, unknownToPowerShell } from "./built-in.ts";

export const powershellUnix: BuiltIn = {
  name: "powershell-unix",
  advice:
    "When PowerShell does not recognise a Unix command or flag, use its own: `Select-String` for `grep`, " +
    "`Select-Object -First N` or `-Last N` for `head` and `tail`, `Get-Command` for `which`, `Get-ChildItem " +
    "-Force` for `ls -la`, `New-Item` for `touch`, `-replace` for `sed`.",
  why: "PowerShell lacks most Unix commands, and its `ls` is an alias with other flags.",
  matches: (call) =>
    unknownToPowerShell(call).some((term) => /^(?:grep|head|tail|which|touch|sed)$/.test(term)) ||
    /^(?:Get-ChildItem|ls) ?: A parameter cannot be found that matches parameter name '[la]{2}h?'/m.test(call.output),
  covers: ({ text }) => /^(?:Select-|Get-|New-Item)/.test(text),
};
