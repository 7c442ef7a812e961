/** Arithmetic on short vectors, in place. One array type throughout keeps these loops fast. */

export function dot(first: Float64Array, second: Float64Array): number {
  let product = 0;
  for (let d = 0; d < first.length; d++) product += first[d] * second[d];
  return product;
}

export function scale(vector: Float64Array, factor: number): void {
  for (let i = 0; i < vector.length; i++) vector[i] *= factor;
}

/** Adds `factor` times `added` to `vector`. */
export function addScaled(vector: Float64Array, added: Float64Array, factor: number): void {
  for (let i = 0; i < vector.length; i++) vector[i] += factor * added[i];
}

export function normalise(vector: Float64Array): void {
  scale(vector, 1 / (Math.sqrt(dot(vector, vector)) || 1));
}

export function squaredDistance(first: Float64Array, second: Float64Array): number {
  let total = 0;
  for (let i = 0; i < first.length; i++) total += (first[i] - second[i]) ** 2;
  return total;
}
