import type { Random } from '../../shared/random.ts';
import {
  hum,
  joined,
  keyPresses,
  noise,
  pick,
  RATE_HZ,
  repeated,
  silence,
  sound,
  tones,
} from '../support/sounds.ts';
import { between } from './rooms.ts';

type Maker = (seconds: number, random: Random) => Float32Array;

/** Dial, ringing and busy tones of several countries. */
const LINE_TONES_HZ = [
  [350, 440],
  [440, 480],
  [480, 620],
  [400, 450],
  [425],
  [400, 425, 450],
  [1000],
];

const anyNoise: Maker = (seconds, random) =>
  noise(seconds, random, pick([0, 0.5, 0.9, 0.99], random));

const cadenced = (burst: Float32Array, seconds: number, random: Random): Float32Array =>
  repeated(
    joined(burst, silence(random() < 0.5 ? between(0.05, 0.5, random) : between(0.5, 3, random))),
    seconds,
  );

/** A tone with up to eight harmonics, whose frequency and strength follow the time. */
function harmonic(
  seconds: number,
  random: Random,
  hz: (time: number) => number,
  gain: (time: number) => number,
): Float32Array {
  const strengths = Array.from(
    { length: pick([1, 1, 3, 8], random) },
    (_, k) => between(0.03, 0.2, random) / (k + 1),
  );
  let phase = 0;
  return sound(seconds, (time) => {
    const now = hz(time);
    phase += (2 * Math.PI * now) / RATE_HZ;
    let sum = 0;
    for (let k = 1; k <= strengths.length && k * now < RATE_HZ / 2; k++)
      sum += strengths[k - 1] * Math.sin(k * phase);
    return sum * gain(time);
  });
}

const MAKERS: Maker[] = [
  anyNoise,
  (seconds, random) => hum(seconds, pick([50, 60, 100, 120], random)),
  (seconds, random) => tones(seconds, 80 * 2 ** between(0, 5.4, random)),
  (seconds, random) =>
    cadenced(tones(between(0.15, 2, random), ...pick(LINE_TONES_HZ, random)), seconds, random),
  (seconds, random) =>
    repeated(
      keyPresses(20, random, between(0.05, 0.3, random), between(0.04, 0.4, random)),
      seconds,
    ),
  (seconds, random) => cadenced(anyNoise(between(0.02, 1, random), random), seconds, random),
  function knocks(seconds, random) {
    const decay = between(5, 200, random) / RATE_HZ;
    const knock = anyNoise(0.15, random).map((sample, i) => sample * Math.exp(-decay * i));
    return cadenced(knock, seconds, random);
  },
  function swellingNoise(seconds, random) {
    const step = (2 * Math.PI * between(0.2, 8, random)) / RATE_HZ;
    const depth = between(0.3, 1, random);
    return anyNoise(seconds, random).map((sample, i) => sample * (1 + depth * Math.sin(step * i)));
  },
  function siren(seconds, random) {
    const [centre, depth, rate] = [
      100 * 2 ** between(0, 3.5, random),
      random(),
      2 ** between(-4, 1, random),
    ];
    return harmonic(
      seconds,
      random,
      (time) => centre * 2 ** (depth * Math.sin(2 * Math.PI * rate * time)),
      () => 1,
    );
  },
  function melody(seconds, random) {
    const [lowest, length] = [100 * 2 ** between(0, 2.5, random), between(0.1, 0.6, random)];
    const [vibrato, decay] = [pick([0, 0, 0.005, 0.02], random), pick([0, 2, 5], random)];
    const notes = Array.from({ length: 16 }, () => lowest * 2 ** (Math.floor(13 * random()) / 12));
    return harmonic(
      seconds,
      random,
      (time) => notes[Math.floor(time / length) % 16] * (1 + vibrato * Math.sin(35 * time)),
      (time) => Math.exp(-decay * ((time / length) % 1)),
    );
  },
];

/** One of the sounds that a line carries besides speech and recorded music. */
export function otherSound(seconds: number, random: Random): Float32Array {
  return pick(MAKERS, random)(seconds, random);
}
