import type { Table } from './tree.ts';

/** What `sides` holds for a case. The first two are also counted with, so their values matter. */
export const BELOW = 0;
export const ABOVE = 1;
export const UNSENT = 2;

/**
 * Each feature's cases in ascending order, missing ones last. They are sorted once; after that a
 * node is one stretch of every order, and splitting it keeps both halves sorted.
 */
export interface Orders {
  table: Table;
  byFeature: Int32Array[];
  /** Where the split in hand sends each case. */
  sides: Uint8Array;
  spare: Int32Array;
}

/** A node's stretch of the orders. */
export interface Stretch {
  start: number;
  end: number;
}

export function sortCases(table: Table): Orders {
  const cases = table.labels.length;
  return {
    table,
    byFeature: table.columns.map(ascendingRows),
    sides: new Uint8Array(cases),
    spare: new Int32Array(cases),
  };
}

/**
 * A single-precision value leaves the lowest 29 bits of a double empty. With the row's number put
 * there, the native sort orders the rows, many times faster than one with a comparator.
 */
function ascendingRows(column: Float32Array): Int32Array {
  const keys = new Float64Array(column);
  const words = new Int32Array(keys.buffer);
  const order = new Int32Array(column.length);
  let known = 0;
  let last = column.length;
  for (let row = 0; row < column.length; row++) {
    if (Number.isFinite(column[row])) {
      keys[known] = column[row];
      words[2 * known++] |= row;
    } else order[--last] = row;
  }
  keys.subarray(0, known).sort();
  for (let i = 0; i < known; i++) order[i] = words[2 * i] & (2 ** 29 - 1);
  return order;
}

/** Where a feature's missing values begin in a stretch. */
export function endOfKnown(orders: Orders, feature: number, { start, end }: Stretch): number {
  const order = orders.byFeature[feature];
  const column = orders.table.columns[feature];
  let known = end;
  while (known > start && !Number.isFinite(column[order[known - 1]])) known--;
  return known;
}

/** Divides a stretch by `sides`. Unsent cases drop out. */
export function divide(orders: Orders, { start, end }: Stretch): [Stretch, Stretch] {
  const { sides, spare } = orders;
  let middle = start;
  let above = 0;
  for (const order of orders.byFeature) {
    middle = start;
    above = 0;
    // Writing to both places and advancing one spares the processor a branch that it cannot guess.
    for (let i = start; i < end; i++) {
      const row = order[i];
      const side = sides[row];
      order[middle] = row;
      spare[above] = row;
      middle += (2 - side) >> 1;
      above += side & 1;
    }
    for (let i = 0; i < above; i++) order[middle + i] = spare[i];
  }
  return [
    { start, end: middle },
    { start: middle, end: middle + above },
  ];
}
