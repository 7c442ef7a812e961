import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readAny } from '../../../shared/audio/recognise.ts';
import { bytesSource } from '../../../shared/audio/sources.ts';
import { features } from '../../../shared/library/features.ts';
import { dataPath } from '../../support/data.ts';
import { decodeBytes, joinSamples } from '../../support/decode.ts';
import { agreementDb } from './signals.ts';

const filesIn = (folder: string) =>
  readdirSync(dataPath('formats', folder))
    .filter((name) => !name.endsWith('.txt'))
    .map((name) => [name, dataPath('formats', folder, name)]);

function ffmpeg(options: string, input: string): Buffer {
  return execFileSync('ffmpeg', ['-v', 'error', '-i', input, ...options.split(' '), '-'], {
    maxBuffer: 2 ** 28,
  });
}

function floatsOf(bytes: Buffer): Float32Array {
  return new Float32Array(Uint8Array.from(bytes).buffer);
}

/** The first channel at 8 kHz. ffmpeg cannot decode AMR's pauses, so that goes to SoX. */
function referenceFor(path: string): Float32Array {
  if (path.endsWith('.amr')) return floatsOf(execFileSync('sox', [path, '-t', 'f32', '-']));
  // Where a file states no delay, ffmpeg keeps the AAC encoder's first frame and we do not.
  const lead = /aac_(adts|frag)/.test(path) ? 1024 : 0;
  const filters = `atrim=start_sample=${lead},pan=mono|c0=c0,aresample=8000:resampler=soxr`;
  return floatsOf(ffmpeg(`-af ${filters} -f f32le`, path));
}

/** Interleaved, at the file's own rate. */
async function ownSamples(path: string): Promise<Float32Array> {
  const parts: Float32Array[] = [];
  for await (const { channelData } of readAny(bytesSource(readFileSync(path)), {}, () => {})) {
    const count = channelData.length;
    parts.push(
      Float32Array.from(
        { length: count * channelData[0].length },
        (_, i) => channelData[i % count][Math.floor(i / count)],
      ),
    );
  }
  return joinSamples(parts);
}

describe('one recording in 33 forms, against ffmpeg and soxr', () => {
  it.each(filesIn('speech'))('%s', async (name, path) => {
    const { channels, truncated } = await decodeBytes(readFileSync(path), { name });
    const theirs = referenceFor(path);
    const agreement = agreementDb(channels[0], theirs);
    console.log(`${name}: ${agreement.toFixed(1)} dB`);
    expect(truncated).toBe(false);
    // ffmpeg keeps the padding of the last AAC frame: up to 1,024 samples at 16 kHz.
    expect(Math.abs(channels[0].length - theirs.length)).toBeLessThan(512);
    expect(agreement).toBeGreaterThan(30);
  });
});

it('every form has the reference’s mean pitch, within a quarter of a semitone', async () => {
  const pitchOf = async (path: string) => (await features(path)).voices[0].features.pitchMean;
  const reference = await pitchOf(dataPath('formats/speech/reference.wav'));
  for (const [name, path] of filesIn('speech')) {
    expect(Math.abs((await pitchOf(path)) - reference), name).toBeLessThan(0.25);
  }
});

describe('odd files', () => {
  it.each(filesIn('odd'))('%s is truncated only if it was cut', async (name, path) => {
    const { channels, truncated } = await decodeBytes(readFileSync(path));
    expect(truncated).toBe(name.startsWith('trunc'));
    expect(channels[0].length / 8000).toBeGreaterThan(truncated ? 2.9 : 59.9);
  });
});

describe('lossless files give ffmpeg’s samples', () => {
  const withoutSound = /no-data|incomplete-chunk/;
  // ffmpeg misreads these; the next test holds them to their little-endian or plainer twins.
  const twinned = /-be[-.]|inconsistent|5S-(36|45|53)bit|20bit/;
  const files = [...filesIn('flac'), ...filesIn('wav-headers')];

  it.each(files.filter(([name]) => !withoutSound.test(name) && !twinned.test(name)))(
    '%s',
    async (_, path) => {
      const [ours, theirs] = [await ownSamples(path), floatsOf(ffmpeg('-f f32le', path))];
      expect(ours).toHaveLength(theirs.length);
      expect(agreementDb(ours, theirs)).toBeGreaterThan(120);
    },
  );

  it.each([
    ['44100Hz-2ch-32bit-float-be', '44100Hz-2ch-32bit-float-le'],
    ['44100Hz-be-1ch-4bytes', '44100Hz-le-1ch-4bytes'],
    ['8000Hz-be-3ch-5S-24bit', '8000Hz-le-3ch-5S-24bit'],
    ['8000Hz-le-3ch-5S-24bit-inconsistent', '8000Hz-le-3ch-5S-24bit'],
    ['8000Hz-le-3ch-5S-36bit', '8000Hz-le-3ch-5S-64bit'],
    ['8000Hz-le-3ch-5S-45bit', '8000Hz-le-3ch-5S-64bit'],
    ['8000Hz-le-3ch-5S-53bit', '8000Hz-le-3ch-5S-64bit'],
  ])('%s equals %s', async (...names) => {
    const [one, twin] = await Promise.all(
      names.map((name) => ownSamples(dataPath('formats/wav-headers', `test-${name}.wav`))),
    );
    expect(one).toHaveLength(twin.length);
    expect(agreementDb(one, twin)).toBeGreaterThan(120);
  });

  it.each(files.filter(([name]) => withoutSound.test(name)))('%s is refused', async (_, path) => {
    await expect(decodeBytes(readFileSync(path))).rejects.toMatchObject({ code: 'corrupt_audio' });
  });

  it.each(['left_side', 'right_side', 'mid_side', 'indep'])('FLAC in %s stereo', async (mode) => {
    const call = dataPath('calls/bank-call-stereo.wav');
    expect(await decodeBytes(ffmpeg(`-t 5 -ch_mode ${mode} -f flac`, call))).toEqual(
      await decodeBytes(ffmpeg('-t 5 -f wav', call)),
    );
  });
});

it('fills with silence where a recorder sent no packets', async () => {
  const options = '-af asetpts=PTS+gte(T\\,3)*2/TB -f webm';
  const { channels } = await decodeBytes(ffmpeg(options, dataPath('formats/speech/reference.wav')));
  expect(channels[0].length / 8000).toBeCloseTo(7.11 + 2, 1);
  expect(channels[0].subarray(3.2 * 8000, 4.8 * 8000).every((value) => value === 0)).toBe(true);
});
