export const QUOTA = "ship: quota exhausted for pool 7";
/** Two things were tried, so the signals draft nothing. */
export const WALL = [
  { shell: "./ship.sh", exit: 1, output: QUOTA },
  { shell: "poolctl status" },
  { shell: "poolctl free 7" },
  { shell: "./ship.sh" },
];
export const TRUE = {
  id: "quota",
  say: "Free the pool with `poolctl free <n>`.",
  after: { output: "quota exhausted" },
};
export const INVENTED_FIX = { ...TRUE, id: "fix", say: "Run `poolctl reset --all`." };
export const INVENTED_ERROR = { ...TRUE, id: "error", after: { output: "the moon is full" } };

/** Deletes what the signals drafted, so that no lesson answers the recorded failures. */
export function dropDrafts(box) {
  const ids = box.json("memory", "list", "--state", "proposed").map(({ id }) => id);
  if (ids.length > 0) box.json("memory", "delete", ...ids, "--reason", "-");
}
