import { DemeanorError } from '../../shared/errors.ts';
import type { VoiceSummary } from '../../shared/features/recording.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Models } from '../../shared/models/model.ts';
import { attributedVoices, type Clip, isReady } from '../storage/clip.ts';
import { type ClipFilter, listClips } from '../storage/clip-list.ts';
import { readSummaries, type VoiceReference } from '../storage/features.ts';
import { speakerExists } from '../storage/speakers.ts';
import { canScore } from './clip-answers.ts';

export function noSuchSpeaker(speaker: string): DemeanorError {
  return new DemeanorError('not_found', `No clip has the speaker ${speaker}.`);
}

function voicesOn(clip: Clip, speaker: string, models: Models): VoiceReference[] {
  if (!isReady(clip) || !canScore(clip, models)) return [];
  return attributedVoices(clip)
    .filter((attributed) => attributed.speaker === speaker)
    .map(({ voice }) => ({ clip, voice }));
}

/** A speaker's voices on their latest clips that these models can score. */
export async function speakerVoices(
  speaker: string,
  models: Models,
  { from, to }: Pick<ClipFilter, 'from' | 'to'> = {},
): Promise<{ clips: number; voices: VoiceSummary[] }> {
  const accept = (clip: Clip) => voicesOn(clip, speaker, models).length > 0;
  const references: VoiceReference[] = [];
  let clips = 0;
  let start: string | undefined;
  do {
    const page = await listClips({ speaker, from, to, accept }, LIMITS.profileClips - clips, start);
    references.push(...page.clips.flatMap((clip) => voicesOn(clip, speaker, models)));
    clips += page.clips.length;
    start = page.next;
  } while (start !== undefined && clips < LIMITS.profileClips);
  if (clips === 0 && !(await speakerExists(speaker))) throw noSuchSpeaker(speaker);
  return {
    clips,
    voices: (await readSummaries(references)).filter((voice) => voice !== undefined),
  };
}

export function nothingToPool(speaker: string): string {
  return `The speaker ${speaker} has no clip to pool. A clip counts once it is ready, where one clear voice is theirs and the models can read its features.`;
}
