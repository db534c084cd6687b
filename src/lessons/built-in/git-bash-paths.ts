import type { BuiltIn } from "./built-in.ts";

export const gitBashPaths: BuiltIn = {
  name: "git-bash-paths",
  advice:
    "When an error shows a Windows path without its backslashes, such as `C:Usersme`, the shell is bash, which " +
    "removed them. Write the path with forward slashes, as in `C:/Users/me`, or quote it.",
  why: "In Git Bash a backslash outside quotes is an escape.",
  matches: ({ subject, output }) =>
    [...subject.matchAll(/(?<=^|\s)[A-Za-z]:\\[\w.\\-]{3,}/g)].some(([path]) =>
      output.includes(path.replaceAll("\\", "")),
    ),
  covers: ({ kind }) => kind === "quote",
};
