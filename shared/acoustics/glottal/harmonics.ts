/**
 * The first `count` Fourier coefficients of the cycle round a sample, with that sample as time 0,
 * as real and imaginary parts in turn. A Hann window two periods long has a zero at every other
 * harmonic, and at 0 Hz. The window must lie inside `samples`.
 */
export function cycleHarmonics(
  samples: Float32Array,
  centre: number,
  period: number,
  count: number,
): Float64Array {
  const reach = Math.floor(period);
  // Folded about the centre, the even part gives the cosine series and the odd part the sine series.
  const even = new Float64Array(reach + 1);
  const odd = new Float64Array(reach + 1);
  for (let i = 1; i <= reach; i++) {
    const weight = (1 + Math.cos((Math.PI * i) / period)) / (2 * period);
    even[i] = weight * (samples[centre + i] + samples[centre - i]);
    odd[i] = weight * (samples[centre + i] - samples[centre - i]);
  }
  const harmonics = new Float64Array(2 * count);
  for (let k = 0; k < count; k++) {
    const angle = (2 * Math.PI * (k + 1)) / period;
    const twiceCosine = 2 * Math.cos(angle);
    // Clenshaw's recurrence.
    let even1 = 0;
    let even2 = 0;
    let odd1 = 0;
    let odd2 = 0;
    for (let i = reach; i > 0; i--) {
      const nextEven = even[i] - even2 + twiceCosine * even1;
      const nextOdd = odd[i] - odd2 + twiceCosine * odd1;
      even2 = even1;
      even1 = nextEven;
      odd2 = odd1;
      odd1 = nextOdd;
    }
    harmonics[2 * k] = samples[centre] / period + (even1 * twiceCosine) / 2 - even2;
    harmonics[2 * k + 1] = -odd1 * Math.sin(angle);
  }
  return harmonics;
}
