import { DemeanorError } from '../errors.ts';
import type { ByteSource } from './stream.ts';

/** A stretch of decoded audio at the file's own rate, in the shape that the decoders give. */
export interface Run {
  channelData: Float32Array[];
  sampleRate: number;
}

/** A file's audio from start to end. Returns whether all that the file promised was there. */
export type Runs = AsyncGenerator<Run, boolean>;

/** Throws when what a header states is past a limit, so that nothing is decoded in vain. */
export type Admit = (stated: { seconds?: number; channels?: number }) => void;

export type Reader = (source: ByteSource, admit: Admit) => Runs;

export function corrupt(reason: string, cause?: unknown): DemeanorError {
  return new DemeanorError('corrupt_audio', `The audio is damaged: ${reason.replace(/\.$/, '')}.`, {
    cause,
  });
}

export function unsupported(what: string, convertible = true): DemeanorError {
  const advice = ' Convert it with: ffmpeg -i INPUT -vn -ar 16000 -sample_fmt s16 output.flac';
  return new DemeanorError(
    'unsupported_format',
    `${what} cannot be read.${convertible ? advice : ''}`,
  );
}
