import { DemeanorError, LIMITS, postWithProgress } from '../../functions/contract/client.ts';
import type { ClipTracks } from '../../functions/contract/features.ts';
import type { Analysis } from '../service/answers.ts';
import { client } from '../service/session.ts';

export interface Choices {
  keep: boolean;
  speaker: string;
  voices?: number;
}

export interface Request extends Choices {
  /** Also the upload's idempotency key, so that trying again stores nothing twice. */
  id: string;
  file: File;
}

export interface Result {
  analysis: Analysis;
  tracks: ClipTracks;
  /** The stored clip's id. */
  clip?: string;
}

export function runJob(
  request: Request,
  signal: AbortSignal,
  onSent: (share: number) => void,
): Promise<Result> {
  return request.keep ? analyseAndKeep(request, signal, onSent) : analyseOnly(request, signal);
}

async function analyseOnly({ file, voices }: Request, signal: AbortSignal): Promise<Result> {
  if (file.size > LIMITS.bodyBytes) {
    const megabytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(1)} MB`;
    throw new DemeanorError(
      'too_large',
      `This file has ${megabytes(file.size)}, and only ${megabytes(LIMITS.bodyBytes)} can be analysed without storing them. Tick “Keep in Clips”, try again, and delete the clip afterwards.`,
    );
  }
  const query = { name: file.name, voices, tracks: 'true' } as const;
  const { tracks, ...analysis } = await client.analyze({ query, bytes: file, signal });
  return { analysis, tracks: tracks as ClipTracks };
}

async function analyseAndKeep(
  { id: idempotencyKey, file, speaker, voices }: Request,
  signal: AbortSignal,
  onSent: (share: number) => void,
): Promise<Result> {
  const options = { idempotencyKey, signal, post: postWithProgress(onSent) };
  const { id } = await client.upload(
    file,
    { speaker: speaker.trim() || undefined, voices },
    options,
  );
  const { analysis, error } = await client.waitForClip(id, { signal });
  if (!analysis) throw new Error(error?.message);
  return { analysis, tracks: await client.getClipTracks({ params: { id }, signal }), clip: id };
}
