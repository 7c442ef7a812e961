export function tone(hz: number, rateHz: number, seconds: number, size = 0.5): Float32Array {
  return Float32Array.from(
    { length: Math.round(seconds * rateHz) },
    (_, i) => size * Math.sin((2 * Math.PI * hz * i) / rateHz),
  );
}

export const SWEEP_SECONDS = 0.6;

/** A glide from 200 to 1,400 Hz that swells and fades. It matches itself at no lag but zero. */
export function sweep(rateHz: number, falling = false): Float32Array {
  return Float32Array.from({ length: SWEEP_SECONDS * rateHz }, (_, i) => {
    const t = i / rateHz;
    const cycles = falling ? 1400 * t - 1000 * t * t : 200 * t + 1000 * t * t;
    return 0.5 * Math.sin((Math.PI * t) / SWEEP_SECONDS) * Math.sin(2 * Math.PI * cycles);
  });
}

/** How far the difference lies below the expected signal, over the samples that both have. */
export function agreementDb(actual: Float32Array, expected: Float32Array): number {
  let signal = 0;
  let error = 0;
  for (let i = 0; i < Math.min(actual.length, expected.length); i++) {
    signal += expected[i] ** 2;
    error += (actual[i] - expected[i]) ** 2;
  }
  return 10 * Math.log10(signal / error);
}

export function levelDb(samples: Float32Array): number {
  return 10 * Math.log10(samples.reduce((sum, value) => sum + value ** 2, 0) / samples.length);
}
