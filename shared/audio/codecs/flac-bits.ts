/** Room for a 32-bit read at the last byte. */
const PADDING = Buffer.alloc(4);
/** A 32-bit read that starts within a byte holds at least this many bits. */
const SURE_BITS = 25;

/** Reads bits from the top of each byte down. Reading past the end throws a RangeError. */
export class BitReader {
  readonly view: DataView;
  position = 0;

  constructor(bytes: Uint8Array) {
    const padded = Buffer.concat([bytes, PADDING]);
    this.view = new DataView(padded.buffer, padded.byteOffset, padded.length);
  }

  unsigned(bits: number): number {
    if (bits === 0) return 0;
    if (bits > SURE_BITS) return this.unsigned(bits - 16) * 2 ** 16 + this.unsigned(16);
    const word = this.view.getInt32(this.position >> 3) << (this.position & 7);
    this.position += bits;
    return word >>> (32 - bits);
  }

  signed(bits: number): number {
    return (this.unsigned(bits) << (32 - bits)) >> (32 - bits);
  }

  /** The number of zeros before the next one. */
  unary(): number {
    let zeros = 0;
    while (this.unsigned(1) === 0) zeros++;
    return zeros;
  }

  /** Fills part of `out` with Rice codes: a unary quotient, `bits` of remainder, the sign last. */
  rice(bits: number, out: Int32Array, from: number, to: number): void {
    const { view } = this;
    let { position } = this;
    for (let i = from; i < to; i++) {
      const word = view.getInt32(position >> 3) << (position & 7);
      const zeros = Math.clz32(word);
      const length = zeros + 1 + bits;
      let folded: number;
      if (length <= SURE_BITS) {
        // The one that ends the quotient is read with the remainder, and counts as a step of it.
        folded = ((word >>> (32 - length)) + ((zeros - 1) << bits)) | 0;
        position = (position + length) | 0;
      } else {
        this.position = position;
        folded = (this.unary() << bits) | this.unsigned(bits);
        position = this.position | 0;
      }
      out[i] = (folded >>> 1) ^ -(folded & 1);
    }
    this.position = position;
  }
}

/** What each byte adds to the CRC-16 when 0, 1, 2 or 3 more bytes follow it. */
const CRC_STEPS = new Uint16Array(1024);
for (let byte = 0; byte < 256; byte++) {
  let crc = byte << 8;
  for (let bit = 1; bit <= 32; bit++) {
    crc = crc & 0x8000 ? (crc << 1) ^ 0x18005 : crc << 1;
    if (bit % 8 === 0) CRC_STEPS[32 * (bit - 8) + byte] = crc;
  }
}

/** Zero over bytes that end in their own checksum. */
export function crc16(view: DataView, from: number, to: number): number {
  let crc = 0;
  let at = from;
  for (; at + 4 <= to; at += 4) {
    const word = view.getInt32(at) ^ (crc << 16);
    crc =
      CRC_STEPS[768 + (word >>> 24)] ^
      CRC_STEPS[512 + ((word >> 16) & 255)] ^
      CRC_STEPS[256 + ((word >> 8) & 255)] ^
      CRC_STEPS[word & 255];
  }
  for (; at < to; at++) crc = ((crc & 255) << 8) ^ CRC_STEPS[(crc >> 8) ^ view.getUint8(at)];
  return crc;
}
