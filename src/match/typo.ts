/** Edits of one character, or swaps of two, that turn one word into the other. */
function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  const cell = (i: number, j: number): number => rows[i]?.[j] ?? Number.POSITIVE_INFINITY;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? cell(i - 2, j - 2) + 1 : Number.POSITIVE_INFINITY;
      row.push(
        Math.min(cell(i - 1, j) + 1, cell(i, j - 1) + 1, cell(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swap),
      );
    }
  }
  return cell(a.length, b.length);
}

export function isTypo(a: string, b: string): boolean {
  const allowed = Math.min(a.length, b.length) >= 7 ? 2 : 1;
  if (Math.min(a.length, b.length) < 4 || a.length > 80 || Math.abs(a.length - b.length) > allowed) return false;
  return distance(a.toLowerCase(), b.toLowerCase()) <= allowed;
}
