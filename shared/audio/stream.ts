/** The personality corpus and telephone calls hold no more, so all audio meets the models here. */
export const ANALYSIS_RATE_HZ = 8000;

/** Bytes that can be read in any order: a buffer, a file, or ranges of a stored object. */
export interface ByteSource {
  size: number;
  /** Gives fewer than `length` bytes only at the end. */
  read(offset: number, length: number): Promise<Uint8Array>;
}

export interface AudioOptions {
  /** The file's name. Its extension counts only for headerless formats. */
  name?: string;
  /** Names a headerless format outright. */
  format?: string;
  /** Longer audio is refused as `too_long`. */
  maxSeconds?: number;
}

export interface AudioStream {
  channels: number;
  /** The whole recording, once, at the analysis rate: per block, equal runs of each channel. */
  blocks: AsyncIterable<Float32Array[]>;
  /** Whether the file was cut short. Known once `blocks` has ended. */
  truncated: boolean;
  /** Per channel, the share of the file's own samples at full scale. Known at the same time. */
  clippedShare: number[];
}
