/** A table for people, shown alike on a terminal and on a page. The first row holds the headings. */
export interface Table {
  title: string;
  note?: string;
  rows: string[][];
}

const MISSING = '-';

export function fixed(value: number | null | undefined, decimals = 2): string {
  return value?.toFixed(decimals) ?? MISSING;
}

export function percent(share: number | null | undefined): string {
  return typeof share === 'number' ? (100 * share).toFixed(1) : MISSING;
}

export function range(
  ends: readonly number[] | null | undefined,
  show: (end: number) => string,
): string {
  return ends?.map((end) => show(end)).join(' to ') ?? MISSING;
}
