import { MEL_BANDS, MEL_CENTRES_HZ } from '../acoustics/mel.ts';
import { type AffectBasis, shapeWords } from './affect-basis.ts';
import {
  centreOf,
  linkOf,
  movesOf,
  percentilesOf,
  shapeOf,
  speedOf,
  spreadOf,
} from './affect-contour.ts';
import type { FeatureDeclaration } from './group.ts';
import { STYLE_BANDS } from './style-basis.ts';

/** Cepstral orders 1 to 3, by what each hears. Higher ones tell more of the speaker than the mood. */
const COLOURS = [
  {
    name: 'tilt',
    quality: 'darkness of tone',
    high: 'a dark, soft tone',
    low: 'a bright, hard tone',
  },
  { name: 'hollow', quality: 'hollowness', high: 'a hollow tone', low: 'a full, open tone' },
  { name: 'muffle', quality: 'muffling', high: 'a muffled tone', low: 'a ringing tone' },
];
const BASS_BANDS = [1, 2, 3];
const CHANGE_FRAMES = 3;
const cosines = new Float64Array(COLOURS.length * STYLE_BANDS).map((_, i) => {
  const [order, band] = [Math.floor(i / STYLE_BANDS) + 1, i % STYLE_BANDS];
  return (2 / STYLE_BANDS) * Math.cos((Math.PI * order * (band + 0.5)) / STYLE_BANDS);
});

function colourTrack({ count, bandDb }: AffectBasis, colour: number): Float64Array {
  const track = new Float64Array(count);
  for (let frame = 0; frame < count; frame++) {
    let total = 0;
    for (let band = 0; band < STYLE_BANDS; band++) {
      total += cosines[colour * STYLE_BANDS + band] * bandDb[frame * STYLE_BANDS + band];
    }
    track[frame] = total;
  }
  return track;
}

function bassDb(
  { count, frames, levelDb, referenceDb, melody }: AffectBasis,
  band: number,
): number {
  const values = new Float64Array(count);
  for (let frame = 0; frame < count; frame++) {
    values[frame] = frames.melDb[frame * MEL_BANDS + band] - referenceDb - levelDb[frame];
  }
  return centreOf({ values, weights: melody.weights });
}

export function timbreOf(basis: AffectBasis) {
  const colours = COLOURS.map((_, colour) => {
    const contour = { values: colourTrack(basis, colour), weights: basis.sound };
    return {
      centre: centreOf(contour),
      extremes: percentilesOf(contour, [0.1, 0.9]),
      spread: spreadOf(contour),
      speed: speedOf(movesOf(contour, CHANGE_FRAMES)),
      shape: shapeOf(contour),
      pitchLink: linkOf(basis.melody, contour.values),
      levelLink: linkOf(contour, basis.levelDb),
    };
  });
  return { colours, bassDb: BASS_BANDS.map((band) => bassDb(basis, band)) };
}

type Declaration = FeatureDeclaration<ReturnType<typeof timbreOf>>;

export const TIMBRE_FEATURES: Declaration[] = [
  ...COLOURS.flatMap(({ name, quality, high, low }, i): Declaration[] => {
    const what = `cepstral order ${i + 1} of the telephone band`;
    return [
      {
        name: `${name}Mean`,
        unit: 'dB',
        description: `Mean of ${what}.`,
        high,
        low,
        compute: ({ colours }) => colours[i].centre,
      },
      ...[10, 90].map(
        (percent, end): Declaration => ({
          name: `${name}P${percent}`,
          unit: 'dB',
          description: `Percentile ${percent} of ${what}.`,
          high,
          low,
          compute: ({ colours }) => colours[i].extremes[end],
        }),
      ),
      {
        name: `${name}Speed`,
        unit: 'ln dB',
        description: `Mean change over 30 ms of ${what}.`,
        high: `quickly changing ${quality}`,
        low: `steady ${quality}`,
        compute: ({ colours }) => Math.log(colours[i].speed),
      },
      {
        name: `${name}WithPitch`,
        unit: '',
        description: `Correlation with pitch of ${what}.`,
        high: `${high} on high notes`,
        low: `${low} on high notes`,
        compute: ({ colours }) => colours[i].pitchLink,
      },
      {
        name: `${name}WithLevel`,
        unit: '',
        description: `Correlation with level of ${what}.`,
        high: `${high} when loud`,
        low: `${low} when loud`,
        compute: ({ colours }) => colours[i].levelLink,
      },
      ...shapeWords(quality).map(
        (words, component): Declaration => ({
          ...words,
          name: `${name}${words.name}`,
          unit: 'dB',
          description: `Cosine component ${component + 1}, over the utterance, of ${what}.`,
          compute: ({ colours }) => colours[i].shape[component],
        }),
      ),
    ];
  }),
  ...BASS_BANDS.map(
    (band, i): Declaration => ({
      name: `bass${band}`,
      unit: 'dB',
      description: `Level of voiced frames near ${Math.round(MEL_CENTRES_HZ[band])} Hz, above that of the telephone band.`,
      high: 'a warm, relaxed tone',
      low: 'a thin, pressed tone',
      compute: ({ bassDb }) => bassDb[i],
    }),
  ),
];
