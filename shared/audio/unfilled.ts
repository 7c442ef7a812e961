/** For a large table whose every entry is written before it is read: zeroing it would be wasted. */
export function unfilledFloats(length: number): Float32Array<ArrayBuffer> {
  return new Float32Array(Buffer.allocUnsafeSlow(length * Float32Array.BYTES_PER_ELEMENT).buffer);
}
