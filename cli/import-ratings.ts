import type { Client } from '../functions/contract/client.ts';
import { LIMITS } from '../shared/limits.ts';
import { ANSWER_CELLS } from '../shared/ratings/cells.ts';
import { latestRatings } from '../shared/ratings/merge.ts';
import type { Answers, RatingRow } from '../shared/ratings/rating.ts';
import type { StoredClip } from './import-clips.ts';
import { showProgress } from './progress.ts';

/** So many of the longest rows fit a request's body. */
const RATINGS_PER_BATCH = 5000;
const ANSWER_COLUMNS = Object.keys(ANSWER_CELLS) as (keyof Answers)[];

export interface ImportedRatings {
  sent: number;
  alreadyThere: number;
  /** Those of clips that failed. */
  leftOut: number;
  batches: string[];
}

/**
 * Sends the ratings that the service does not hold, in new batches. An import therefore never
 * removes a rating and never counts a vote twice, wherever the folder lay before.
 */
export async function importRatings(
  client: Client,
  all: RatingRow[],
  stored: Map<string, StoredClip>,
  corpusName: string,
): Promise<ImportedRatings> {
  const rows = all.flatMap((row) => {
    const clip = stored.get(row.clip);
    return clip ? [{ ...row, clip: clip.id }] : [];
  });
  const held: RatingRow[] = [];
  if (rows.length > 0 && [...stored.values()].some(({ isNew }) => !isNew)) {
    const query = { limit: LIMITS.ratingsPerRequest };
    for await (const row of client.items('listRatings', { query })) held.push(row);
  }
  const missing = missingRatings(rows, held);

  const prefix = `${corpusName.replace(/[^\w.-]+/g, '-').slice(0, 60)}-${new Date().toISOString()}`;
  const batches: string[] = [];
  for (let first = 0; first < missing.length; first += RATINGS_PER_BATCH) {
    showProgress('Sending ratings', first, missing.length);
    const batch = `${prefix}-${batches.length + 1}`;
    const ratings = missing.slice(first, first + RATINGS_PER_BATCH);
    await client.postRatings({ query: { batch }, body: { ratings } });
    batches.push(batch);
  }
  showProgress('Sending ratings', missing.length, missing.length);
  const sent = missing.length;
  return { sent, alreadyThere: rows.length - sent, leftOut: all.length - rows.length, batches };
}

/** The rows that `held` lacks: a rater's where any answer differs, and the excess of anonymous votes. */
export function missingRatings(rows: RatingRow[], held: RatingRow[]): RatingRow[] {
  const keyOf = ({ clip, voice = 0, rater, ...answers }: RatingRow): string =>
    JSON.stringify([clip, voice, rater ?? ANSWER_COLUMNS.map((column) => answers[column])]);
  const groups = new Map<string, { wanted: RatingRow[]; held: RatingRow[] }>();
  for (const row of rows) groups.set(keyOf(row), { wanted: [], held: [] });
  for (const row of rows) groups.get(keyOf(row))?.wanted.push(row);
  for (const row of held) groups.get(keyOf(row))?.held.push(row);
  return [...groups.values()].flatMap(({ wanted, held: there }) => {
    if (!wanted[0].rater) return wanted.slice(there.length);
    const [after] = latestRatings([...there, ...wanted]);
    return ANSWER_COLUMNS.every((column) => after[column] === there[0]?.[column]) ? [] : wanted;
  });
}
