// A view's numbers as rows and columns, for its table and its CSV file.
import Papa from "papaparse";
import type { Parts } from "./api/cohort";

export type Cell = string | number | boolean | null;

export interface Sheet {
  head: string[];
  rows: Cell[][];
}

/** With a breakdown, each row starts with its part's value. */
export function sheetOf<Cohort>(
  { trait, parts }: Parts<Cohort>,
  head: string[],
  rowsOf: (cohort: Cohort) => Cell[][],
): Sheet {
  return {
    head: trait ? [trait, ...head] : head,
    rows: parts.flatMap(({ label, cohort }) => rowsOf(cohort).map((row) => (trait ? [label, ...row] : row))),
  };
}

export function download(title: string, { head, rows }: Sheet) {
  // Users' text must not become a formula. The library's own pattern misses text with a line break.
  const csv = Papa.unparse([head, ...rows], { escapeFormulae: /^[=+\-@\t\r]/ });
  const link = document.createElement("a");
  // Without a byte order mark, Excel does not read the file as UTF-8.
  link.href = URL.createObjectURL(new Blob([Papa.BYTE_ORDER_MARK, csv, "\r\n"], { type: "text/csv" }));
  link.download = `${title.toLowerCase().replaceAll(/\W+/g, "-")}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
}
