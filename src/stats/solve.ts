/** Solves a small positive definite system whose rows each end in their right-hand side. It changes the rows. */
export function solve(rows: number[][]): number[] {
  for (const [index, pivot] of rows.entries()) {
    for (const row of rows.filter((each) => each !== pivot)) {
      const factor = (row[index] ?? 0) / (pivot[index] ?? 1);
      for (let column = 0; column < row.length; column++)
        row[column] = (row[column] ?? 0) - factor * (pivot[column] ?? 0);
    }
  }
  return rows.map((row, index) => (row.at(-1) ?? 0) / (row[index] ?? 1));
}
