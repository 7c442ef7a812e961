import { DemeanorError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { type Admit, corrupt } from './reader.ts';

/** Codecs pad a recording to whole frames, which must not push one at the limit over it. */
const PADDING_SECONDS = 0.25;
const LOWEST_RATE_HZ = 1000;
const HIGHEST_RATE_HZ = 384_000;

export function admitSize(bytes: number): void {
  if (bytes === 0) throw new DemeanorError('unsupported_format', 'The file is empty (0 bytes).');
  if (bytes > LIMITS.fileBytes) {
    const message = `The file has ${bytes} bytes; the limit is ${LIMITS.fileBytes} (1 GiB).`;
    throw new DemeanorError('too_large', message);
  }
}

export function admitRate(rateHz: number): void {
  if (!(rateHz >= LOWEST_RATE_HZ && rateHz <= HIGHEST_RATE_HZ)) {
    throw corrupt(
      `its sample rate is ${rateHz} Hz, outside ${LOWEST_RATE_HZ} to ${HIGHEST_RATE_HZ} Hz`,
    );
  }
}

export function admitUpTo(maxSeconds: number): Admit {
  return ({ seconds = 0, channels = 1 }) => {
    if (channels > LIMITS.channels) {
      const message = `The audio has ${channels} channels; the limit is ${LIMITS.channels}.`;
      throw new DemeanorError('unsupported_format', message);
    }
    if (!Number.isFinite(seconds)) throw corrupt('its header states no sample rate');
    if (seconds > maxSeconds + PADDING_SECONDS) {
      const message = `The audio lasts ${Math.ceil(seconds)} s or more; the limit is ${maxSeconds} s.`;
      throw new DemeanorError('too_long', message);
    }
  };
}
