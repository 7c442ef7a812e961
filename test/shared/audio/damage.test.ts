import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { openAudio } from '../../../shared/audio/open.ts';
import { DemeanorError } from '../../../shared/errors.ts';
import { decodeBytes } from '../../support/decode.ts';
import { encodeWav } from '../../support/wav.ts';
import { FIXTURES, fixture, HEADERLESS_FIXTURES, SHIFTED_FIXTURES } from './fixtures.ts';
import { sweep, tone } from './signals.ts';

const withHeaders = [...FIXTURES.map(([name]) => name), ...SHIFTED_FIXTURES];
const wav = () => encodeWav([sweep(8000)], 8000);

async function outcome(bytes: Uint8Array, name?: string) {
  try {
    return await decodeBytes(bytes, { name, maxSeconds: 30 });
  } catch (error) {
    if (error instanceof DemeanorError) return error.code;
    throw error;
  }
}

describe('a file that was cut short', () => {
  it.each(withHeaders)('never passes for whole: %s', async (name) => {
    const bytes = fixture(name);
    for (const share of [0.31, 0.52, 0.73]) {
      const result = await outcome(bytes.subarray(0, Math.floor(share * bytes.length)));
      expect(typeof result === 'string' ? result : result.truncated).toBeOneOf([
        true,
        'corrupt_audio',
      ]);
    }
  });

  it('keeps the sound before the cut', async () => {
    const { channels, truncated } = await decodeBytes(wav().subarray(0, 44 + 2001));
    expect(truncated).toBe(true);
    expect(channels[0]).toEqual((await decodeBytes(wav())).channels[0].slice(0, 1000));
  });
});

describe('a WAV file whose size was never filled in', () => {
  it.each([0, 1000, 0x7ffff000, 0xffffffff])(
    'is read to its end when it states %i',
    async (size) => {
      const bytes = wav();
      bytes.writeUInt32LE(size, 40);
      expect(await decodeBytes(bytes)).toEqual(await decodeBytes(wav()));
    },
  );

  it('is not one that has a long chunk after its sound', async () => {
    const chunk = Buffer.concat([Buffer.from('LIST\0\x10\0\0'), Buffer.alloc(4096, 'a')]);
    expect(await decodeBytes(Buffer.concat([wav(), chunk]))).toEqual(await decodeBytes(wav()));
  });
});

it('replaces samples that are not numbers by their neighbours', async () => {
  const header = encodeWav([new Float32Array(12)], 8000).subarray(0, 44);
  header.writeUInt16LE(3, 20);
  header.writeUInt16LE(4, 32);
  header.writeUInt16LE(32, 34);
  const floats = Float32Array.of(NaN, 0.25, Infinity, -0.5, -1e30, 0.125);
  const { channels } = await decodeBytes(Buffer.concat([header, Buffer.from(floats.buffer)]));
  expect([...channels[0]]).toEqual([0, 0.25, 0.25, -0.5, -0.5, 0.125]);
});

it('measures clipping on the file’s own samples, for each channel', async () => {
  const bytes = encodeWav([tone(101, 44_100, 1, 1.96), tone(101, 44_100, 1, 0.9)], 44_100);
  const { clippedShare } = await decodeBytes(bytes);
  expect(clippedShare[0]).toBeCloseTo(2 / 3, 2);
  expect(clippedShare[1]).toBe(0);
});

it('notices one wrong bit in a FLAC frame', async () => {
  const bytes = fixture('stereo.flac');
  bytes[bytes.length >> 1] ^= 1;
  const result = await outcome(bytes);
  expect(typeof result === 'string' ? result : result.truncated).toBeOneOf([true, 'corrupt_audio']);
});

it('does not blame the file when its bytes cannot be fetched', async () => {
  const failure = new Error('connection reset');
  await expect(openAudio({ size: 100, read: () => Promise.reject(failure) })).rejects.toBe(failure);
});

describe('any damage gives finite samples or a named error, and harms no later file', () => {
  it.each([...withHeaders, ...HEADERLESS_FIXTURES.map(([name]) => name)])('%s', async (name) => {
    const before = await outcome(fixture(name), name);
    const size = fixture(name).length;
    const place = fc.oneof(fc.nat(100), fc.nat(Math.min(size - 1, 1000)), fc.nat(size - 1));
    const value = fc.oneof(fc.constantFrom(0, 127, 255), fc.nat(255));
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(place, value), { minLength: 1, maxLength: 6 }),
        async (edits) => {
          const bytes = fixture(name);
          for (const [at, byte] of edits) bytes[at] = byte;
          const result = await outcome(bytes, name);
          if (typeof result === 'string')
            return ['corrupt_audio', 'unsupported_format', 'too_long'].includes(result);
          return result.channels.every((samples) => samples.every(Number.isFinite));
        },
      ),
      { seed: 1, numRuns: 30 },
    );
    expect(await outcome(fixture(name), name)).toEqual(before);
  });
});
