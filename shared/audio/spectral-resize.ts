import createPffft from '@echogarden/pffft-wasm/simd';

const pffft = await createPffft();
const REAL = 0;
const FORWARD = 0;
const BACKWARD = 1;

/** One plan for each size that has been met, kept for good: there are few sizes. */
const plans = new Map<number, { setup: number; data: number; work: number }>();

function planFor(size: number) {
  let plan = plans.get(size);
  if (!plan) {
    plan = {
      setup: pffft._pffft_new_setup(size, REAL),
      data: pffft._pffft_aligned_malloc(4 * size),
      work: pffft._pffft_aligned_malloc(4 * size),
    };
    plans.set(size, plan);
  }
  return plan;
}

/** Weights a block's lowest bins, drops the rest and gives `size` samples, valid until the next call. */
export function spectralResize(
  block: Float32Array,
  gains: Float32Array,
  size: number,
): Float32Array {
  const from = planFor(block.length);
  const to = planFor(size);
  const heap: Float32Array = pffft.HEAPF32;
  const source = from.data >> 2;
  const target = to.data >> 2;
  heap.set(block, source);
  pffft._pffft_transform_ordered(from.setup, from.data, from.data, from.work, FORWARD);
  for (let i = 0; i < 2 * gains.length; i++) heap[target + i] = heap[source + i] * gains[i >> 1];
  // The second place holds the highest bin, not the lowest one's imaginary part.
  heap[target + 1] = 0;
  heap.fill(0, target + 2 * gains.length, target + size);
  pffft._pffft_transform_ordered(to.setup, to.data, to.data, to.work, BACKWARD);
  return heap.subarray(target, target + size);
}
