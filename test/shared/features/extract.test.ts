import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bytesSource } from '../../../shared/audio/sources.ts';
import { DemeanorError } from '../../../shared/errors.ts';
import { FEATURE_GROUPS } from '../../../shared/features/catalogue.ts';
import { extractFeatures } from '../../../shared/features/extract.ts';
import { namedFeatures, nameFeatures } from '../../../shared/features/named.ts';
import { seededRandom } from '../../../shared/random.ts';
import { extractFrom, sourceOf } from '../../support/extract.ts';
import {
  amplified,
  hum,
  joined,
  noise,
  over,
  RATE_HZ,
  silence,
  tones,
} from '../../support/sounds.ts';
import { synthesiseSpeech } from '../../support/speech.ts';
import { encodeWav } from '../../support/wav.ts';

const random = seededRandom(1);
const clip = synthesiseSpeech({ seconds: 10, seed: 4 });
const voiceOf = async (samples, options) => (await extractFrom([samples], options)).voices[0];
const timesOf = (pieces, offset = 0) =>
  pieces.flatMap(({ start, end }) => [start - offset, end - offset]);

describe('pieces', () => {
  it.each([
    [2.5, 1, 1],
    [10, 1, 3],
    [14, 1, 4],
    [61, 6, 15],
  ])('%d s of speech make %d windows and %d utterances', async (seconds, windows, utterances) => {
    const voice = await voiceOf(synthesiseSpeech({ seconds: seconds + 0.3 }));
    expect([voice.windows.length, voice.utterances.length]).toEqual([windows, utterances]);
    for (const pieces of [voice.windows, voice.utterances]) {
      expect(pieces.reduce((total, piece) => total + piece.speechSeconds, 0)).toBeCloseTo(
        voice.speechSeconds,
      );
    }
  });

  it('makes one window of two sentences far apart, but two utterances', async () => {
    const sentence = synthesiseSpeech({ seconds: 2 });
    const { windows, utterances } = await voiceOf(joined(sentence, silence(12), sentence));
    expect([windows.length, utterances.length]).toEqual([1, 2]);
  });

  it.each([
    ['20 dB quieter', amplified(clip, -20), 0, 0.011],
    ['upside down', clip.map((sample) => -sample), 0, 0],
    ['between silences', joined(silence(5), clip, silence(5)), 5, 0.011],
    ['in noise 20 dB down', over(clip, noise(10, random), 20), 0, 0.15],
  ])('are the same %s', async (_, changed, offset, tolerance) => {
    const [before, after] = [await voiceOf(clip), await voiceOf(changed)];
    for (const scope of ['windows', 'utterances']) {
      const times = timesOf(before[scope]);
      const moved = timesOf(after[scope], offset).map((time, i) => Math.abs(time - times[i]));
      expect(moved).toHaveLength(times.length);
      expect(Math.max(...moved)).toBeLessThanOrEqual(tolerance);
    }
  });

  it('give a group the same values whichever others are measured', async () => {
    const all = await voiceOf(clip, { groups: undefined });
    for (const { name, scope } of FEATURE_GROUPS) {
      const alone = await voiceOf(clip, { groups: [name] });
      expect(Object.keys(alone.versions)).toEqual([name]);
      const valuesOf = (voice) => voice[`${scope}s`].map(({ values }) => values[name]);
      expect(valuesOf(alone)).toEqual(valuesOf(all));
    }
  });
});

describe('warnings', () => {
  const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

  it.each([
    [[], clip],
    [['clipped'], amplified(clip, 18)],
    [['clipped'], joined(amplified(clip, 15), silence(60))],
    [['noisy'], over(clip, noise(10, random, 0.5), 6)],
    [['little_speech'], synthesiseSpeech({ seconds: 1.5 })],
  ])('%j', async (codes, samples) => {
    expect(codesOf(await voiceOf(samples))).toEqual(codes);
  });

  it('says that a file was cut short', async () => {
    const half = bytesSource(encodeWav([clip], RATE_HZ).subarray(0, clip.length));
    expect(codesOf((await extractFeatures(half, { groups: [] })).voices[0])).toEqual(['truncated']);
  });
});

describe('refusals', () => {
  it.each([
    silence(0),
    synthesiseSpeech({ seconds: 0.3 }),
    joined(synthesiseSpeech({ seconds: 0.3 }), silence(3)),
  ])('names the limit for too little speech (%#)', async (samples) => {
    await expect(extractFrom([samples])).rejects.toMatchObject({
      code: 'too_short',
      message: expect.stringContaining('0.4 s'),
    });
  });

  it.each([0, 5, 1.5, Number.NaN])('refuses %d voices', async (voices) => {
    await expect(extractFrom([clip], { voices })).rejects.toMatchObject({
      code: 'invalid_request',
    });
  });

  it('answers any patchwork of sounds with orderly pieces or a named error', async () => {
    const makers = [
      silence,
      (seconds) => tones(seconds, 300),
      (seconds) => noise(seconds, random),
      (seconds) => clip.subarray(0, seconds * RATE_HZ),
    ];
    const patch = fc.tuple(
      fc.constantFrom(...makers, makers[3]),
      fc.integer({ min: 1, max: 700 }),
      fc.integer({ min: -50, max: 10 }),
    );
    const channel = fc
      .array(patch, { minLength: 1, maxLength: 6 })
      .map((patches) =>
        joined(...patches.map(([make, frames, db]) => amplified(make(frames / 100), db))),
      );
    const isOrderly = async (channels, hint) => {
      const length = Math.min(...channels.map((samples) => samples.length));
      const result = await extractFrom(
        channels.map((samples) => samples.subarray(0, length)),
        { voices: hint },
      ).catch((error) => error);
      if (result instanceof DemeanorError)
        return void expect(['no_speech', 'too_short']).toContain(result.code);
      for (const { speechSeconds, utterances, windows, talk } of result.voices) {
        const times = [0, ...timesOf(utterances), result.durationSeconds];
        expect(times).toEqual(times.toSorted((a, b) => a - b));
        expect(speechSeconds).toBeGreaterThanOrEqual(0.4);
        expect(
          Math.min(...[...windows, ...utterances].map((piece) => piece.speechSeconds)),
        ).toBeGreaterThan(0);
        expect(talk.share).toBeLessThanOrEqual(1);
      }
    };
    const hints = fc.constantFrom(undefined, 1, 2, 4);
    await fc.assert(
      fc.asyncProperty(fc.array(channel, { minLength: 1, maxLength: 2 }), hints, isOrderly),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe('named features', () => {
  it('are the same from audio as from what was stored', async () => {
    const named = await namedFeatures(sourceOf(clip));
    expect(named).toEqual(nameFeatures(await extractFeatures(sourceOf(clip))));
    expect(Object.keys(named.voices[0].features)).toEqual(
      FEATURE_GROUPS.flatMap(({ features }) => features.map(({ name }) => name)),
    );
  });

  it('leave out a group that was stored in another version', async () => {
    const recording = await extractFrom([clip], { groups: ['utterance'] });
    recording.voices[0].versions.utterance += 1;
    expect(nameFeatures(recording).voices[0].features).toEqual({});
  });

  it('measure a sound too short and too steady for speech', async () => {
    const [voice] = (await namedFeatures(sourceOf(hum(0.2, 125)), { tracks: true })).voices;
    expect(voice.features.f0Mean).toBeCloseTo(125, 0);
    expect(voice.tracks.pitchHz[10]).toBeCloseTo(125, 0);
    expect(voice).toMatchObject({ speechSeconds: 0, warnings: [{ code: 'too_short' }] });
  });

  it.each([0, 0.004, 2])('are all null for %d s of silence', async (seconds) => {
    const [voice] = (await namedFeatures(sourceOf(silence(seconds)), { tracks: true })).voices;
    expect(new Set(Object.values(voice.features))).toEqual(new Set([null]));
    expect(voice.tracks.pitchHz).toEqual(new Array(Math.floor(seconds * 100)).fill(null));
  });

  it('have tracks over the whole of a long channel', async () => {
    const { voices } = await namedFeatures(sourceOf(joined(silence(185), clip)), {
      tracks: true,
      groups: [],
    });
    expect(voices[0].tracks.pitchHz).toHaveLength(19_500);
    expect(voices[0].tracks.nuclei[0].start).toBeCloseTo(185.2, 0);
  });
});
