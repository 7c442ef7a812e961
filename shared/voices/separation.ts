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
const FURTHER_VOICE_FACTOR = 1.5;
/** Where more sections follow, a needless split is mended by linking and a missed one is not. */
const PROVISIONAL_FACTOR = 0.75;
/** Halves that swap more often than this are two kinds of sound, and not two people. */
const LEAST_TURN_CELLS = 8;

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
  let groups = [withHalves(cells)];
  while (groups.length < (voices ?? LIMITS.voices)) {
    const best = groups.reduce((a, b) => (b.evidence > a.evidence ? b : a));
    const needed = voices ? 0 : enough * (groups.length > 1 ? FURTHER_VOICE_FACTOR : 1);
    if (best.evidence < needed) break;
    const isLast = groups.length + 1 === voices;
    const halves = best.halves.map((half) =>
      isLast ? { cells: half, halves: [], evidence: 0 } : withHalves(half),
    );
    groups = [...groups.filter((group) => group !== best), ...halves];
  }
  const members = groups.map((group) => new Set(group.cells));
  const first = Uint8Array.from(cells, (cell) => members.findIndex((own) => own.has(cell)));
  const labels = groups.length > 1 ? resegment(frames, cells, first, groups.length) : first;
  const turns = groups.map((_, voice) => cells.filter((_, i) => labels[i] === voice));
  const overlaps = groups.length > 1 ? findOverlaps(frames, cells, labels) : [];
  const doubtful = groups.length > 1 ? CLEARLY_DISTINCT : POSSIBLY_DISTINCT;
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

function withHalves(cells: Cell[]): Group {
  const labels = splitInTwo(cells);
  const halves = [0, 1].map((half) => cells.filter((_, i) => labels[i] === half));
  const changes = labels.filter((label, i) => i > 0 && label !== labels[i - 1]).length;
  if (changes === 0) return { cells, halves, evidence: -1 };
  const apart = distinctness(identify(halves[0]), identify(halves[1]));
  const turnCells = cells.length / (changes + 1);
  return {
    cells,
    halves,
    evidence: discounted(apart, changes) * clamp((2 * turnCells) / LEAST_TURN_CELLS - 1, 0, 1),
  };
}
