/** Near the smallest that a 32-bit float holds in full. */
export const LEAST_POWER = 1e-37;

const DB_PER_DOUBLING = 10 * Math.log10(2);
/** A float's 23 bits of fraction, split into a row of the table and a position within the row. */
const ROW_BITS = 9;
const REST_BITS = 23 - ROW_BITS;
const fractionDb = new Float64Array(2 ** ROW_BITS + 1).map((_, row) =>
  powerToDb(1 + row / 2 ** ROW_BITS),
);

export function powerToDb(power: number): number {
  return (10 / Math.LN10) * Math.log(power);
}

/**
 * Turns powers into levels in place, after adding a floor of `LEAST_POWER` or more. It reads each float's
 * exponent and looks its fraction up: right to 1e-5 dB, and several times as fast as `Math.log`.
 */
export function powersToDb(powers: Float32Array, floor: number): Float32Array {
  const bits = new Int32Array(powers.buffer, powers.byteOffset, powers.length);
  for (let i = 0; i < powers.length; i++) {
    powers[i] += floor;
    const value = bits[i];
    const row = (value >> REST_BITS) & ((1 << ROW_BITS) - 1);
    const rest = (value & ((1 << REST_BITS) - 1)) * (1 / (1 << REST_BITS));
    const below = fractionDb[row];
    powers[i] =
      ((value >> 23) - 127) * DB_PER_DOUBLING + below + rest * (fractionDb[row + 1] - below);
  }
  return powers;
}
