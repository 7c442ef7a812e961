import { departures, SENTENCE_TIMBRES, type Tally, timbresIn, totalOf } from './tally.ts';
import { squaredDistance } from './vectors.ts';
import { project, VOICE_SPACE } from './voice-space.ts';

/** From here on, two stretches of speech are taken to be two people. */
export const CLEARLY_DISTINCT = 3.5;
/** Between this and the former they stay one voice, with a warning. */
export const POSSIBLY_DISTINCT = 3.05;

const PASSAGE_TIMBRES = 2 * SENTENCE_TIMBRES;
/** Moods do not average out as words do, so more speech than this adds little certainty. */
const ENOUGH_SENTENCES = 2.5;
/** A smaller share of the talk is more often an outburst than a person. */
const USUAL_LEAST_SHARE = 0.1;
const LASTING_CHANGE_DOUBT = 0.7;

/** What some speech says about who is speaking. */
export interface Identity {
  tally: Tally;
  print: Float64Array;
  sentences: number;
  /** The summed squared distance of its passages from its print, and the degrees of freedom. */
  scatter: number;
  freedom: number;
}

const printOf = (tally: Tally): Float64Array =>
  project(VOICE_SPACE.identity, departures(tally, VOICE_SPACE.centre));

/** From the tallies of one supposed person's speech, in time order. */
export function identityOf(tallies: Tally[]): Identity {
  const tally = totalOf(tallies);
  const print = printOf(tally);
  const passages = Math.max(2, Math.round(timbresIn(tally) / PASSAGE_TIMBRES));
  const edge = (passage: number): number => Math.round((passage * tallies.length) / passages);
  let scatter = 0;
  for (let passage = 0; passage < passages; passage++) {
    scatter += squaredDistance(
      printOf(totalOf(tallies.slice(edge(passage), edge(passage + 1)))),
      print,
    );
  }
  return {
    tally,
    print,
    sentences: timbresIn(tally) / SENTENCE_TIMBRES,
    scatter,
    freedom: passages - 1,
  };
}

export function mergedIdentity(a: Identity, b: Identity): Identity {
  const tally = totalOf([a.tally, b.tally]);
  return {
    tally,
    print: printOf(tally),
    sentences: a.sentences + b.sentences,
    scatter: a.scatter + b.scatter,
    freedom: a.freedom + b.freedom,
  };
}

/**
 * How far apart two prints are, against how far each one's own passages stray. The ratio carries
 * over to rooms and lines that the space was not fitted on, where the plain distance does not.
 */
export function distinctness(a: Identity, b: Identity): number {
  const straying = (a.scatter + b.scatter) / (a.freedom + b.freedom);
  const chance = 1 / ENOUGH_SENTENCES + 1 / a.sentences + 1 / b.sentences;
  const share = Math.min(a.sentences, b.sentences) / (a.sentences + b.sentences);
  const trust = Math.sqrt(Math.min(1, share / USUAL_LEAST_SHARE));
  return (trust * squaredDistance(a.print, b.print)) / (straying * chance) || 0;
}

/** Two people take turns, where one person's line or mood changes once: that needs more evidence. */
export function discounted(apart: number, changes: number): number {
  return apart / (1 + LASTING_CHANGE_DOUBT / changes);
}
