import { type Cell, meansAround } from './cells.ts';
import { addScaled, dot, normalise } from './vectors.ts';
import { likeliestPath } from './viterbi.ts';

/** In nats: a change of voice inside a phrase, and one at a pause. */
const CHANGE_COST = 8;
const CHANGE_COST_AT_PAUSE = 2;
/** A cell is judged by models that know neither it nor its neighbours, or no label would move. */
const LEFT_OUT_CELLS = 3;
/** A voice's model leans on its speech nearby, so that it follows a change of mood or of line. */
const FADE_PER_CELL = Math.exp(-1 / 40);
const LASTING_SHARE = 0.15;
const PRIOR_SENTENCES = 1;
const MOST_ROUNDS = 8;
const GUESS_REACH = 4;
const DRIFT_REACH = 25;
const GUESSES_EACH = 2;

export interface Turns {
  /** The voice of each cell. */
  labels: Uint8Array;
  /** The log likelihood, for comparing labellings of the same cells. */
  fit: number;
}

/** The best division of cells between two voices that is reached from several first guesses. */
export function splitInTwo(cells: Cell[]): Uint8Array {
  const drift = meansAround(cells, DRIFT_REACH);
  const steady = meansAround(cells, GUESS_REACH);
  // Without the drift, what alternates stands out, as turns do.
  const alternating = meansAround(cells, GUESS_REACH);
  for (const [i, print] of alternating.entries()) addScaled(print, drift[i], -1);
  const overall = meansAround(cells, cells.length)[0];
  for (const print of steady) addScaled(print, overall, -1);
  return [...guessesFrom(steady), ...guessesFrom(alternating)]
    .map((labels) => resegment(cells, labels, 2))
    .reduce((best, turns) => (turns.fit > best.fit ? turns : best)).labels;
}

/** Models each voice from its cells and gives the cells out again, until nothing moves. */
export function resegment(cells: Cell[], first: Uint8Array, voices: number): Turns {
  const cost = (i: number): number =>
    i > 0 && cells[i - 1].end === cells[i].start ? CHANGE_COST : CHANGE_COST_AT_PAUSE;
  const scores = new Float64Array(cells.length * voices);
  let labels = first;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    for (let voice = 0; voice < voices; voice++) scoreVoice(cells, labels, voice, scores);
    const next = likeliestPath(scores, voices, cost);
    if (new Set(next).size < voices || next.every((label, i) => label === labels[i])) break;
    labels = next;
  }
  const fit = labels.reduce(
    (total, label, i) =>
      total + scores[i * voices + label] - (i > 0 && label !== labels[i - 1] ? cost(i) : 0),
    0,
  );
  return { labels, fit };
}

/** Each cell's log likelihood under a normal model of the voice, with unit variance. */
function scoreVoice(cells: Cell[], labels: Uint8Array, voice: number, scores: Float64Array): void {
  const count = cells.length;
  const size = cells[0].print.length;
  // Per cell: the weighted sum of the voice's other prints, and then of their weights.
  const sums = new Float64Array(count * (size + 1));
  const nearShare = (1 - LASTING_SHARE) * FADE_PER_CELL ** (LEFT_OUT_CELLS + 1);
  for (const step of [1, -1]) {
    const near = new Float64Array(size + 1);
    const all = new Float64Array(size + 1);
    for (let i = step > 0 ? 0 : count - 1; ; i += step) {
      const judged = i + step * (LEFT_OUT_CELLS + 1);
      if (judged < 0 || judged >= count) break;
      const { print, weight } = cells[i];
      const share = labels[i] === voice ? 1 : 0;
      for (let d = 0; d <= size; d++) {
        const value = share * (d < size ? print[d] : weight);
        near[d] = FADE_PER_CELL * near[d] + value;
        all[d] += value;
        sums[judged * (size + 1) + d] += nearShare * near[d] + LASTING_SHARE * all[d];
      }
    }
  }
  for (const [i, { print, weight }] of cells.entries()) {
    const at = i * (size + 1);
    const perWeight = 1 / (sums[at + size] + PRIOR_SENTENCES);
    let score = 0;
    for (let d = 0; d < size; d++) {
      const expected = sums[at + d] * perWeight;
      score += expected * (print[d] - (weight * expected) / 2);
    }
    scores[(i * scores.length) / count + voice] = score;
  }
}

/** Divides the prints along each of their first principal directions, found by power iteration. */
function guessesFrom(prints: Float64Array[]): Uint8Array[] {
  for (const print of prints) normalise(print);
  return Array.from({ length: GUESSES_EACH }, () => {
    let axis = new Float64Array(prints[0].length).fill(1);
    for (let round = 0; round < 12; round++) {
      const next = new Float64Array(axis.length);
      for (const print of prints) addScaled(next, print, dot(print, axis));
      normalise(next);
      axis = next;
    }
    const along = prints.map((print) => dot(print, axis));
    for (const [i, print] of prints.entries()) addScaled(print, axis, -along[i]);
    return Uint8Array.from(along, (value) => (value > 0 ? 1 : 0));
  });
}
