import { randomNormal, seededRandom } from '../../shared/random.ts';

const RATE_HZ = 8000;
/** F1 to F3 of six vowels, for an average man's vocal tract. */
const VOWELS = [
  [730, 1090, 2440],
  [300, 2200, 2950],
  [340, 900, 2300],
  [530, 1840, 2480],
  [570, 860, 2410],
  [660, 1700, 2400],
];

export interface SpeechOptions {
  seconds?: number;
  pitchHz?: number;
  /** Syllables per second, pauses aside. */
  rate?: number;
  /** How far syllables' pitch strays from `pitchHz`, as a standard deviation. */
  pitchSpreadSemitones?: number;
  /** Scales the formants: 1 for a man, about 1.17 for a woman. It follows the pitch by default. */
  tractScale?: number;
  /** 0 is a soft, dull voice and 1 a hard, bright one. */
  effort?: number;
  /** Aspiration noise, 0..1. */
  breathiness?: number;
  /** The pause after each phrase of 6 to 12 syllables. */
  pauseSeconds?: number;
  /** The largest sample. */
  peak?: number;
  seed?: number;
}

/** A two-pole resonator with unit gain at 0 Hz. */
export function resonator(rateHz = RATE_HZ) {
  let [last, beforeLast] = [0, 0];
  return (input: number, hz: number, bandwidthHz: number) => {
    const radius = Math.exp((-Math.PI * bandwidthHz) / rateHz);
    const pull = 2 * radius * Math.cos((2 * Math.PI * hz) / rateHz);
    const output = (1 - pull + radius ** 2) * input + pull * last - radius ** 2 * beforeLast;
    [last, beforeLast] = [output, last];
    return output;
  };
}

/** Babble at 8 kHz: phrases of consonants and gliding vowels, with intonation and faint room noise. */
export function synthesiseSpeech(options: SpeechOptions = {}): Float32Array {
  const { seconds = 4, pitchHz = 120, rate = 4.5, pitchSpreadSemitones = 2, seed = 1 } = options;
  const { effort = 0.5, breathiness = 0.1, pauseSeconds = 0.35, peak = 0.5 } = options;
  const { tractScale = Math.min(1.2, (pitchHz / 120) ** 0.28) } = options;
  const random = seededRandom(seed);
  const noise = () => 2 * random() - 1;
  const samples = new Float32Array(Math.round(seconds * RATE_HZ));
  const tract = [resonator(), resonator(), resonator()];
  const formantsHz = [500, 1500, 2500];
  const openShare = 0.75 - 0.35 * effort;
  let [at, phase, tone, source, lastFlow] = [Math.round(0.05 * RATE_HZ), 0, 0, 0, 0];
  while (at < samples.length) {
    const syllables = 6 + Math.floor(7 * random());
    for (let syllable = 0; syllable < syllables; syllable++) {
      const length = Math.round(((0.65 + 0.7 * random()) * RATE_HZ) / rate);
      const onset = Math.round((0.2 + 0.15 * random()) * length);
      const vowel = VOWELS[Math.floor(random() * VOWELS.length)];
      const target = pitchSpreadSemitones * (randomNormal(random) + 0.5 - syllable / syllables);
      const stress = 0.55 + 0.45 * random();
      const hiss = random() < 0.5 ? 0.012 : 0;
      const hum = hiss === 0 && random() < 0.5 ? 0.12 : 0;
      for (let i = 0; i < length && at < samples.length; i++, at++) {
        tone += (target - tone) / 600;
        phase = (phase + (pitchHz * 2 ** (tone / 12) * (1 + 0.05 * noise())) / RATE_HZ) % 1;
        const open = Math.min(1, phase / openShare);
        const flow = open ** 2 * (1 - open);
        const pulse = ((flow - lastFlow) * openShare * RATE_HZ) / pitchHz;
        lastFlow = flow;
        source += (0.35 + 0.4 * effort) * (pulse - source);
        const swell = i < onset ? 0 : Math.sin((Math.PI * (i - onset)) / (length - onset)) ** 0.6;
        let value = 0.2 * Math.max(hum, stress * swell) * (source + 0.15 * breathiness * noise());
        for (let k = 0; k < 3; k++) {
          formantsHz[k] += (vowel[k] * tractScale - formantsHz[k]) / 250;
          value = tract[k](value, formantsHz[k], 80 + 40 * k);
        }
        samples[at] = value + (i < onset ? hiss * noise() * Math.sin((Math.PI * i) / onset) : 0);
      }
    }
    at += Math.round(pauseSeconds * (0.8 + 0.4 * random()) * RATE_HZ);
  }
  const noisy = samples.map((value) => value + 2e-4 * noise());
  const largest = noisy.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return noisy.map((value) => (value * peak) / largest);
}
