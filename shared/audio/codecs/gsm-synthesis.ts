export const FRAME_SAMPLES = 160;
const SUBFRAME_SAMPLES = 40;
const LONGEST_LAG = 120;
const ORDER = 8;

/** How each log-area ratio is quantised: ETSI GSM 06.10, table 3.1. */
const RATIO_BITS = [6, 6, 5, 5, 4, 4, 3, 3];
const RATIO_SCALES = [20, 20, 20, 20, 13.637, 15, 8.334, 8.824];
const RATIO_OFFSETS = [0, 0, 4, -5, 0.184, -3.5, -0.666, -2.235];
const PITCH_GAINS = [0.1, 0.35, 0.65, 1];
/** Up to each of these samples, the share that this frame's ratios have against the last one's. */
const BLENDS = [
  [13, 0.25],
  [27, 0.5],
  [40, 0.75],
  [FRAME_SAMPLES, 1],
];
const DE_EMPHASIS = 28180 / 32768;

type Take = (bits: number) => number;

/**
 * The decoder of GSM 06.10, section 3.2, in floating point: regular pulses pass a pitch predictor,
 * a lattice filter for the vocal tract, and de-emphasis.
 */
export class GsmSynthesiser {
  private readonly excitation = new Float64Array(LONGEST_LAG + FRAME_SAMPLES);
  private readonly lattice = new Float64Array(ORDER + 1);
  private ratios = new Array<number>(ORDER).fill(0);
  private lag = SUBFRAME_SAMPLES;
  private last = 0;

  synthesise(take: Take, out: Float32Array): void {
    const ratios = RATIO_BITS.map(
      (bits, i) => (take(bits) - 2 ** (bits - 1) - RATIO_OFFSETS[i]) / RATIO_SCALES[i],
    );
    this.excitation.copyWithin(0, FRAME_SAMPLES);
    for (let at = 0; at < FRAME_SAMPLES; at += SUBFRAME_SAMPLES)
      this.excite(take, LONGEST_LAG + at);
    let from = 0;
    for (const [to, share] of BLENDS) {
      const blend = ratios.map((ratio, i) => share * ratio + (1 - share) * this.ratios[i]);
      this.filter(blend.map(reflectionOf), from, to, out);
      from = to;
    }
    this.ratios = ratios;
  }

  private excite(take: Take, start: number): void {
    const { excitation } = this;
    const lag = take(7);
    if (lag >= SUBFRAME_SAMPLES && lag <= LONGEST_LAG) this.lag = lag;
    const gain = PITCH_GAINS[take(2)];
    for (let i = start; i < start + SUBFRAME_SAMPLES; i++) {
      excitation[i] = gain * excitation[i - this.lag];
    }
    const grid = take(2);
    const code = take(6);
    const exponent = Math.max(0, (code >> 3) - 1);
    const peak = ((code - 8 * exponent + 1) << exponent) / 1024;
    for (let pulse = 0; pulse < 13; pulse++) {
      excitation[start + grid + 3 * pulse] += (peak * (2 * take(3) - 7)) / 8;
    }
  }

  private filter(reflections: number[], from: number, to: number, out: Float32Array): void {
    const { excitation, lattice } = this;
    let { last } = this;
    for (let i = from; i < to; i++) {
      let value = excitation[LONGEST_LAG + i];
      for (let stage = ORDER - 1; stage >= 0; stage--) {
        value -= reflections[stage] * lattice[stage];
        lattice[stage + 1] = lattice[stage] + reflections[stage] * value;
      }
      lattice[0] = saturate(value);
      last = saturate(lattice[0] + DE_EMPHASIS * last);
      out[i] = saturate(2 * last);
    }
    this.last = last;
  }
}

function reflectionOf(ratio: number): number {
  const size = Math.abs(ratio);
  const reflection = size < 0.675 ? size : size < 1.225 ? size / 2 + 0.3375 : size / 8 + 0.796875;
  return Math.sign(ratio) * reflection;
}

function saturate(value: number): number {
  return Math.max(-1, Math.min(1, value));
}
