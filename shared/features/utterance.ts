import { powerToDb } from '../acoustics/decibels.ts';
import { type Frames, isSilentAt, spansWhere } from '../acoustics/frames.ts';
import { STEP_SECONDS } from '../acoustics/grid.ts';
import { ascending, mean, quantile, standardDeviation } from '../statistics.ts';
import { defineGroup } from './group.ts';

/** Frames this far under the loudest are the silence round an utterance or inside it. */
const SILENCE_DB = 35;

function prepare(frames: Frames) {
  const { count, levelDb, pitchHz } = frames;
  const loudestDb = levelDb.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY);
  const peakDb = isSilentAt(frames, levelDb.indexOf(loudestDb)) ? Number.NaN : loudestDb;
  const sounds = (db: number): boolean => db > peakDb - SILENCE_DB;
  const sounding = spansWhere(count, (frame) => sounds(levelDb[frame]));
  const spokenHz = pitchHz.subarray(sounding[0]?.start ?? 0, sounding.at(-1)?.end ?? 0);
  return {
    spokenHz,
    voicedHz: ascending(spokenHz.filter((hz) => hz > 0)),
    soundingDb: levelDb.filter(sounds),
    peakDb,
  };
}

/** The friendliness paper's prosodic features. */
export const utteranceGroup = defineGroup({
  name: 'utterance',
  version: 1,
  scope: 'utterance',
  prepare,
  features: [
    {
      name: 'duration',
      unit: 's',
      description: 'Time from the first sound of the utterance to the last.',
      high: 'long utterances',
      low: 'short utterances',
      compute: ({ spokenHz }) => spokenHz.length * STEP_SECONDS || null,
    },
    {
      name: 'f0Mean',
      unit: 'Hz',
      description: 'Mean F0 of the voiced frames.',
      high: 'high pitch',
      low: 'low pitch',
      compute: ({ voicedHz }) => mean(voicedHz),
    },
    {
      name: 'f0Min',
      unit: 'Hz',
      description: 'Lowest F0.',
      high: 'pitch that never drops low',
      low: 'pitch that drops low',
      compute: ({ voicedHz }) => quantile(voicedHz, 0),
    },
    {
      name: 'f0Max',
      unit: 'Hz',
      description: 'Highest F0.',
      high: 'high pitch peaks',
      low: 'low pitch peaks',
      compute: ({ voicedHz }) => quantile(voicedHz, 1),
    },
    {
      name: 'f0Range',
      unit: 'Hz',
      description: 'Highest F0 less lowest.',
      high: 'a wide pitch range',
      low: 'a narrow pitch range',
      compute: ({ voicedHz }) => quantile(voicedHz, 1) - quantile(voicedHz, 0),
    },
    {
      name: 'f0Variation',
      unit: 'Hz',
      description: 'Standard deviation of F0.',
      high: 'wide pitch movement',
      low: 'flat pitch',
      compute: ({ voicedHz }) => standardDeviation(voicedHz),
    },
    {
      name: 'f0MaxPosition',
      unit: '',
      description: 'Where F0 is highest, from 0 at the start of the utterance to 1 at its end.',
      high: 'stress late in the utterance',
      low: 'stress early in the utterance',
      compute: ({ spokenHz, voicedHz }) =>
        voicedHz.length > 0
          ? (spokenHz.indexOf(quantile(voicedHz, 1)) + 0.5) / spokenHz.length
          : null,
    },
    {
      name: 'powerLevel',
      unit: 'dBFS',
      description: 'Level of the loudest frame. It follows the recording gain.',
      high: 'loud peaks',
      low: 'quiet peaks',
      compute: ({ peakDb }) => peakDb,
    },
    {
      name: 'powerMean',
      unit: 'dBFS',
      description: 'Mean power of the sounding frames. It follows the recording gain.',
      high: 'loud speech',
      low: 'quiet speech',
      compute: ({ soundingDb }) => powerToDb(mean(soundingDb.map((db) => 10 ** (db / 10)))),
    },
  ],
});
