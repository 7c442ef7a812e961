import type { BitReader } from './flac-bits.ts';

const FIXED_PREDICTORS = [[], [1], [2, -1], [3, -3, 1], [4, -6, 4, -1]];
/** The longest predictor that the format's streamable subset allows up to 48 kHz. */
const SHORT_ORDER = 12;
const weights = new Int32Array(32);

/** Decodes one channel of a frame (RFC 9639, section 9.2). Throws a RangeError if it is not one. */
export function readSubframe(bits: BitReader, sampleBits: number, out: Int32Array): void {
  const type = bits.unsigned(7);
  const wastedBits = bits.unsigned(1) ? bits.unary() + 1 : 0;
  const width = sampleBits - wastedBits;
  if (width < 1) throw new RangeError('no bits left to a sample');

  if (type === 0) out.fill(bits.signed(width));
  else if (type === 1) readVerbatim(bits, width, out, 0, out.length);
  else if (type >= 8 && type <= 12) readPredicted(bits, width, out, type - 8, true);
  else if (type >= 32 && type < 64) readPredicted(bits, width, out, type - 31, false);
  else throw new RangeError('reserved kind of subframe');

  if (wastedBits > 0) for (let i = 0; i < out.length; i++) out[i] <<= wastedBits;
}

function readVerbatim(bits: BitReader, width: number, out: Int32Array, from: number, to: number) {
  for (let i = from; i < to; i++) out[i] = bits.signed(width);
}

function readPredicted(
  bits: BitReader,
  width: number,
  out: Int32Array,
  order: number,
  fixed: boolean,
): void {
  readVerbatim(bits, width, out, 0, order);
  weights.fill(0);
  let shift = 0;
  if (fixed) weights.set(FIXED_PREDICTORS[order]);
  else {
    const precision = bits.unsigned(4) + 1;
    shift = bits.unsigned(5);
    readVerbatim(bits, precision, weights, 0, order);
  }
  readResidual(bits, out, order);

  const largestSum = weights.reduce((sum, weight) => sum + Math.abs(weight), 0) * 2 ** (width - 1);
  const short = order <= SHORT_ORDER && largestSum < 2 ** 31 && out.length > SHORT_ORDER;
  predict(out, order, shift, short ? SHORT_ORDER : out.length);
  if (short) predictShort(out, shift);
}

function readResidual(bits: BitReader, out: Int32Array, order: number): void {
  const parameterBits = 4 + bits.unsigned(2);
  const length = out.length / 2 ** bits.unsigned(4);
  if (parameterBits > 5 || !Number.isInteger(length) || length < order) {
    throw new RangeError('impossible partition');
  }
  for (let from = order, to = length; to <= out.length; from = to, to += length) {
    const parameter = bits.unsigned(parameterBits);
    if (parameter < (1 << parameterBits) - 1) bits.rice(parameter, out, from, to);
    else readVerbatim(bits, bits.unsigned(5), out, from, to);
  }
}

/** Adds to each residual its prediction from the samples before it. Doubles hold any sum exactly. */
function predict(out: Int32Array, order: number, shift: number, to: number): void {
  const scale = 2 ** -shift;
  for (let i = order; i < to; i++) {
    let sum = 0;
    for (let lag = 0; lag < order; lag++) sum += weights[lag] * out[i - 1 - lag];
    out[i] += Math.floor(sum * scale);
  }
}

/** The same after the first twelve samples, unrolled and in 32 bits: several times as fast. */
function predictShort(out: Int32Array, shift: number): void {
  const { imul } = Math;
  const { 0: w1, 1: w2, 2: w3, 3: w4, 4: w5, 5: w6 } = weights;
  const { 6: w7, 7: w8, 8: w9, 9: w10, 10: w11, 11: w12 } = weights;
  let { 0: s12, 1: s11, 2: s10, 3: s9, 4: s8, 5: s7 } = out;
  let { 6: s6, 7: s5, 8: s4, 9: s3, 10: s2, 11: s1 } = out;
  for (let i = SHORT_ORDER; i < out.length; i++) {
    const far = imul(w12, s12) + imul(w11, s11) + imul(w10, s10) + imul(w9, s9);
    const middle = imul(w8, s8) + imul(w7, s7) + imul(w6, s6) + imul(w5, s5);
    const sum = far + middle + imul(w4, s4) + imul(w3, s3) + imul(w2, s2) + imul(w1, s1);
    s12 = s11;
    s11 = s10;
    s10 = s9;
    s9 = s8;
    s8 = s7;
    s7 = s6;
    s6 = s5;
    s5 = s4;
    s4 = s3;
    s3 = s2;
    s2 = s1;
    s1 = (out[i] + (sum >> shift)) | 0;
    out[i] = s1;
  }
}
