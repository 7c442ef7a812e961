import type { Frames, Span } from '../acoustics/frames.ts';
import { LIMITS } from '../limits.ts';
import { clamp } from '../statistics.ts';
import { type Cell, cellsOf } from './cells.ts';
import {
  CLEARLY_DISTINCT,
  discounted,
  distinctness,
  type Identity,
  identityOf,
  POSSIBLY_DISTINCT,
} from './identity.ts';
import { findOverlaps } from './overlap.ts';
import { union, without } from './spans.ts';
import { resegment, splitInTwo } from './turns.ts';

/** A third or fourth person is rarer than a second, and each try is another chance to be wrong. */
const FURTHER_VOICE_FACTOR = 1.8;
/** Where more sections follow, a needless split is mended by linking and a missed one is not. */
const PROVISIONAL_FACTOR = 0.75;
/** Halves that swap every syllable or two are two kinds of sound, and not two people. */
const SOUND_CELLS = 3.5;
const TURN_CELLS = 5.5;
/** Finer turns also draw one person's moods further apart. */
const SECOND_LOOK_FACTOR = 1.3;

/** One person's speech on one channel of a section. */
export interface Speaker {
  phrases: Span[];
  /** Where they speak at the same time as someone else on the channel. Nothing there is scored. */
  overlaps: Span[];
  identity: Identity;
  /** Whether it may yet be two people. */
  mixed: boolean;
}

export interface SeparationOptions {
  /** How many voices to find, where the caller has said. */
  voices?: number;
  /** Whether the recording has no other section. */
  isWhole: boolean;
}

interface Group {
  cells: Cell[];
  halves: Cell[][];
  evidence: number;
}

/** Halves the speech again and again while the halves are different people, then resegments. */
export function separateVoices(
  frames: Frames,
  phrases: Span[],
  { voices, isWhole }: SeparationOptions,
): Speaker[] {
  const cells = cellsOf(frames, phrases);
  const enough = CLEARLY_DISTINCT * (isWhole ? 1 : PROVISIONAL_FACTOR);
  let groups = [withHalves(frames, cells)];
  while (groups.length < (voices ?? LIMITS.voices)) {
    const divisible = groups.filter(({ halves }) => halves.every((half) => half.length > 0));
    if (divisible.length === 0) break;
    const best = divisible.reduce((a, b) => (b.evidence > a.evidence ? b : a));
    const needed = voices ? 0 : enough * (groups.length > 1 ? FURTHER_VOICE_FACTOR : 1);
    if (best.evidence < needed) break;
    const isLast = groups.length + 1 === voices;
    const halves = best.halves.map((half) =>
      isLast ? { cells: half, halves: [], evidence: 0 } : withHalves(frames, half),
    );
    groups = [...groups.filter((group) => group !== best), ...halves];
  }
  const members = groups.map((group) => new Set(group.cells));
  const first = Uint8Array.from(cells, (cell) => members.findIndex((own) => own.has(cell)));
  const labels = groups.length > 1 ? resegment(frames, cells, first, groups.length) : first;
  const turns = groups.map((_, voice) => cells.filter((_, i) => labels[i] === voice));
  const overlaps = groups.length > 1 ? findOverlaps(frames, cells, labels) : [];
  const doubtful = POSSIBLY_DISTINCT * (groups.length > 1 ? FURTHER_VOICE_FACTOR : 1);
  return turns
    .map((own, voice) => ({
      phrases: without(union(own), overlaps),
      overlaps: overlaps.filter((overlap) => nearestTwo(turns, overlap).includes(own)),
      identity: identify(own),
      mixed: groups[voice].evidence >= doubtful,
    }))
    .filter((speaker) => speaker.phrases.length > 0);
}

/** The two voices whose own speech lies closest to a span. */
function nearestTwo(turns: Cell[][], span: Span): Cell[][] {
  const gap = (own: Cell[]): number =>
    Math.min(...own.map((cell) => Math.max(cell.start - span.end, span.start - cell.end)));
  return turns.toSorted((a, b) => gap(a) - gap(b)).slice(0, 2);
}

const identify = (cells: Cell[]): Identity => identityOf(cells.map((cell) => cell.tally));

/** A case near the line gets a second look with finer turns, which quick exchanges need. */
function withHalves(frames: Frames, cells: Cell[]): Group {
  const labels = splitInTwo(cells);
  const evidence = evidenceFor(cells, labels);
  const isNearLine =
    evidence > CLEARLY_DISTINCT * PROVISIONAL_FACTOR && evidence < CLEARLY_DISTINCT;
  const second = isNearLine
    ? evidenceFor(cells, resegment(frames, cells, labels, 2)) / SECOND_LOOK_FACTOR
    : 0;
  return { cells, halves: halvesOf(cells, labels), evidence: Math.max(evidence, second) };
}

const halvesOf = (cells: Cell[], labels: Uint8Array): Cell[][] =>
  [0, 1].map((half) => cells.filter((_, i) => labels[i] === half));

/** That the two labels are two people. */
function evidenceFor(cells: Cell[], labels: Uint8Array): number {
  const changes = labels.filter((label, i) => i > 0 && label !== labels[i - 1]).length;
  if (changes === 0) return 0;
  const [first, second] = halvesOf(cells, labels).map(identify);
  const turnCells = cells.length / (changes + 1);
  const plausibility = clamp((turnCells - SOUND_CELLS) / (TURN_CELLS - SOUND_CELLS), 0, 1);
  return plausibility * discounted(distinctness(first, second), changes);
}
