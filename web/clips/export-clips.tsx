import { type ListedClip, TRAITS } from '../../functions/contract/client.ts';
import { type CsvRow, csvOf, Download } from '../parts/download.tsx';
import type { ClipFilter } from '../service/lists.ts';
import { client } from '../service/session.ts';

/** A row for each voice, or one for a clip that has no analysis. */
function rowsOf(clip: ListedClip): CsvRow[] {
  const { id, name, speaker, recordedAt, status, error, metadata, analysis } = clip;
  const about = { id, name, speaker, recordedAt, status, error: error?.message };
  const extra = Object.fromEntries(
    Object.entries(metadata).map(([key, value]) => [`metadata.${key}`, value]),
  );
  if (!analysis) return [{ ...about, ...extra }];
  return analysis.voices.map(({ voice, speaker, speechSeconds, traits, friendliness }) => ({
    ...about,
    speaker,
    voice,
    speechSeconds,
    ...Object.fromEntries(
      TRAITS.flatMap((trait) => [
        [`${trait}.degree`, traits?.[trait].degree],
        [`${trait}.percentile`, traits?.[trait].percentile],
        [`${trait}.low`, traits?.[trait].interval[0]],
        [`${trait}.high`, traits?.[trait].interval[1]],
      ]),
    ),
    friendliness: friendliness.degree,
    ...friendliness.perception,
    traitsModel: analysis.models.traits,
    friendlinessModel: analysis.models.friendliness,
    ...extra,
  }));
}

/** Saves every clip that matches, not only those on show. */
export function ExportClips({ filter, disabled }: { filter: ClipFilter; disabled?: boolean }) {
  async function contents(): Promise<string> {
    const rows: CsvRow[] = [];
    for await (const clip of client.items('listClips', { query: { ...filter, limit: 500 } })) {
      rows.push(...rowsOf(clip));
    }
    return csvOf(rows);
  }
  return <Download label="Export CSV" fileName="clips.csv" {...{ contents, disabled }} />;
}
