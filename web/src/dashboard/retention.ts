import type { Period, RetentionQuery } from "./api/generated";
import { add } from "./dates";
import { covers } from "./timeline";

export type Grid = RetentionQuery["cohort"]["retention"];

/**
 * Cuts a grid off where the record ends. The server counts the time since as nobody coming back,
 * which would pull every average of an old import towards zero.
 */
export function endingOn(end: string | undefined, grid: Grid, period: Period): Grid {
  if (end === undefined) return grid;
  const rows = grid.rows.map((row) => {
    const starts = grid.offsets.map((offset) => add(row.start, offset, period));
    const cut = (cells: (number | null)[]) =>
      starts.map((start, cell) => (start <= end ? (cells[cell] ?? null) : null));
    const completeCells = starts.filter((start) => covers(end, start, period)).length;
    return { ...row, retained: cut(row.retained), rates: cut(row.rates), completeCells };
  });
  const average = grid.offsets.map((_, cell) => {
    const complete = rows.filter((row) => cell < row.completeCells);
    const entered = complete.reduce((total, row) => total + row.size, 0);
    return entered ? complete.reduce((total, row) => total + (row.retained[cell] ?? 0), 0) / entered : null;
  });
  return { ...grid, rows, average };
}

/** How many of the leading columns hold a cell that has begun. */
export function begunColumns({ rows }: Grid): number {
  return rows.reduce((most, { retained }) => Math.max(most, retained.findLastIndex((cell) => cell !== null) + 1), 0);
}
