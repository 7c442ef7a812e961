/** Fits the space in which voices are told apart: `npx tsx test/fit/voices.ts`. */
import { Matrix } from 'ml-matrix';
import { measureFrames } from '../../shared/acoustics/frames.ts';
import { MEL_BANDS } from '../../shared/acoustics/mel.ts';
import { seededRandom, shuffled } from '../../shared/random.ts';
import { median } from '../../shared/statistics.ts';
import { findPhrases } from '../../shared/voices/phrases.ts';
import {
  addTimbre,
  departures,
  SENTENCE_TIMBRES,
  SOUND_CLASSES,
  TALLY_SIZE,
  totalOf,
} from '../../shared/voices/tally.ts';
import { forEachTimbre, TIMBRE_SIZE } from '../../shared/voices/timbre.ts';
import { levelOf } from '../support/sounds.ts';
import { synthesiseSpeech } from '../support/speech.ts';
import { covarianceWithin, fitClasses, fitDirections, meanOf } from './discriminants.ts';
import { coloured, spedUp, telephoned } from './rooms.ts';
import { type Clip, fittingSpeakers, SPEECH_CREDIT, saveFitted } from './sources.ts';

const DIRECTIONS = 40;
/** Soft classes carry over to other rooms better than sharp ones. */
const SOFTNESS = 3;
const random = seededRandom(1);

interface Sentence {
  /** End to end. */
  timbres: Float32Array;
  tally: Float32Array;
  mood: string;
  levelDb: number;
  pitchHz: number;
}

/** Another speed or another microphone makes another person, of whom there are too few otherwise. */
function disguises(clips: Clip[]): Sentence[][] {
  const heard = (own: Clip[], change: (samples: Float32Array) => Float32Array): Sentence[] =>
    own.flatMap(({ samples, mood }) => sentencesOf(change(samples), mood));
  const recoloured = [0.95, 1.05].map((speed) => {
    const seed = random() * 1e9;
    const line = random() < 0.3 ? telephoned : (samples: Float32Array) => samples;
    return heard(clips, (samples) => line(coloured(spedUp(samples, speed), seededRandom(seed))));
  });
  return [
    ...[0.9, 1, 1.1].map((speed) => heard(clips, (samples) => spedUp(samples, speed))),
    ...recoloured,
  ];
}

function sentencesOf(samples: Float32Array, mood: string): Sentence[] {
  const frames = measureFrames(samples);
  const values: number[] = [];
  const phrases = findPhrases(frames, [{ start: 0, end: frames.count }]);
  forEachTimbre(frames, phrases, (timbre) => values.push(...timbre));
  const count = Math.round(values.length / TIMBRE_SIZE / SENTENCE_TIMBRES);
  const edge = (i: number): number =>
    Math.floor((i * values.length) / TIMBRE_SIZE / count) * TIMBRE_SIZE;
  return Array.from({ length: count }, (_, i) => ({
    timbres: Float32Array.from(values.slice(edge(i), edge(i + 1))),
    tally: new Float32Array(TALLY_SIZE),
    mood,
    levelDb: levelOf(samples),
    pitchHz: median(frames.pitchHz.filter((hz) => hz > 0)) || 0,
  }));
}

function timbresOf({ timbres }: Sentence): Float32Array[] {
  return Array.from({ length: timbres.length / TIMBRE_SIZE }, (_, i) =>
    timbres.subarray(i * TIMBRE_SIZE, (i + 1) * TIMBRE_SIZE),
  );
}

/** The ways in which one person could be taken for two: by loudness, or by pitch. */
function falseSplits(sentences: Sentence[]): Sentence[][][] {
  return (['levelDb', 'pitchHz'] as const).flatMap((key) => {
    const sorted = sentences.toSorted((a, b) => a[key] - b[key]);
    return [0.5, 0.75].map((share) => [
      sorted.slice(0, share * sorted.length),
      sorted.slice(share * sorted.length),
    ]);
  });
}

function byMood(sentences: Sentence[]): Sentence[][] {
  const moods = new Set(sentences.map(({ mood }) => mood));
  return [...moods].map((mood) => sentences.filter((sentence) => sentence.mood === mood));
}

/** Babble holds its vowels far more purely than people do, and shows which way a vowel moves a print. */
function babbler(pitchHz: number): Sentence[] {
  return Array.from({ length: 60 }, (_, i) =>
    sentencesOf(synthesiseSpeech({ seconds: 2, pitchHz, seed: random() * 1e9 }), String(i % 6)),
  ).flat();
}

const speakers = await fittingSpeakers();
const people = [
  ...speakers.flatMap(({ clips }) => disguises(clips)),
  ...[90, 105, 120, 140, 170, 200, 230, 260].map(babbler),
];
const someTimbres = shuffled(
  shuffled(people.flat(), random).slice(0, 1500).flatMap(timbresOf),
  random,
).slice(0, 40_000);
// The bands of a timbre add up to zero, which would make their covariance singular.
const covariance = covarianceWithin([someTimbres]);
for (let band = 0; band < MEL_BANDS; band++)
  covariance.set(band, band, covariance.get(band, band) + 1);
const gates = Float32Array.from(
  fitClasses(someTimbres, covariance, SOUND_CLASSES).flat(),
  (weight) => weight / SOFTNESS,
);
for (const sentence of people.flat()) {
  for (const timbre of timbresOf(sentence)) addTimbre(gates, timbre, sentence.tally);
}
const centre = totalOf(people.flat().map(({ tally }) => tally));
const departuresOf = (sentences: Sentence[]): Float32Array =>
  departures(totalOf(sentences.map(({ tally }) => tally)), centre);

const sentenceBySentence = people.map((own) => own.map((sentence) => departuresOf([sentence])));
const means = sentenceBySentence.map(meanOf);
const prior = Matrix.eye(SOUND_CLASSES).kroneckerProduct(covariance);
const moods = covarianceWithin(people.map((own) => byMood(own).map(departuresOf)));
const splits = covarianceWithin(
  people.flatMap(falseSplits).map((halves) => halves.map(departuresOf)),
);
saveFitted('voices', `Fitted on ${SPEECH_CREDIT}, and synthetic speech.`, {
  gates,
  centre,
  turns: fitDirections(means, covarianceWithin(sentenceBySentence), prior, 0.2, DIRECTIONS),
  identity: fitDirections(means, moods.add(splits.mul(4)), prior, 0.5, DIRECTIONS),
});
