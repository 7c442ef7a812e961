import { type Frames, measureFrames, type Span } from '../acoustics/frames.ts';
import { FRAMES_PER_SECOND, STEP_SAMPLES } from '../acoustics/grid.ts';
import { openAudio } from '../audio/open.ts';
import { ANALYSIS_RATE_HZ, type AudioOptions, type ByteSource } from '../audio/stream.ts';
import { DemeanorError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { roundTo } from '../statistics.ts';
import { countInterruptions, overlapsBetween, silencesBetween } from '../voices/conversation.ts';
import { findPhrases } from '../voices/phrases.ts';
import { sectionsOf } from '../voices/sections.ts';
import { framesIn, shifted, union } from '../voices/spans.ts';
import { clearanceOf, warningsFor } from '../voices/warnings.ts';
import { FEATURE_GROUPS, groupsNamed } from './catalogue.ts';
import { type MeasuredSpeech, measureSpeech } from './pieces-measured.ts';
import type { RecordingFeatures } from './recording.ts';

export interface ExtractOptions extends AudioOptions {
  /** The feature groups to measure, by name. All of them unless given. */
  groups?: readonly string[];
  /** How many people speak, 1 to 4. */
  voices?: number;
}

/** The one way from bytes to features. Refuses a recording with too little speech to score. */
export async function extractFeatures(
  source: ByteSource,
  options: ExtractOptions = {},
): Promise<RecordingFeatures> {
  const recording = await readRecording(source, options);
  if (recording.voices.length === 0)
    throw new DemeanorError(
      'no_speech',
      `No speech was found in ${recording.durationSeconds} s of audio.`,
    );
  const voices = recording.voices.filter((voice) => voice.speechSeconds >= LIMITS.speechSeconds);
  if (voices.length === 0)
    throw new DemeanorError(
      'too_short',
      `Less than ${LIMITS.speechSeconds} s of speech was found.`,
    );
  return { ...recording, voices };
}

export async function readRecording(
  source: ByteSource,
  options: ExtractOptions,
  onSection?: (channels: Frames[], firstFrame: number) => void,
): Promise<RecordingFeatures> {
  const groups = options.groups ? groupsNamed(options.groups) : FEATURE_GROUPS;
  const audio = await openAudio(source, options);
  const parts: (MeasuredSpeech & { talk: Span[]; clearanceDb: number })[][] = Array.from(
    { length: audio.channels },
    () => [],
  );
  let samples = 0;
  for await (const { firstFrame, channels } of sectionsOf(audio)) {
    samples = firstFrame * STEP_SAMPLES + channels[0].length;
    const measured = channels.map(measureFrames);
    onSection?.(measured, firstFrame);
    for (const [channel, frames] of measured.entries()) {
      const phrases = findPhrases(frames, [{ start: 0, end: frames.count }]);
      if (phrases.length === 0) continue;
      parts[channel].push({
        ...measureSpeech(frames, firstFrame, { phrases, others: [] }, groups),
        talk: shifted(phrases, firstFrame),
        clearanceDb: clearanceOf(frames, phrases),
      });
    }
  }
  const talks = parts.map((own) => own.flatMap((part) => part.talk));
  const silences = silencesBetween(talks);
  const voices = [...parts.entries()]
    .filter(([, own]) => own.length > 0)
    .map(([channel, own], voice) => {
      const speechSeconds = framesIn(talks[channel]) / FRAMES_PER_SECOND;
      return {
        voice,
        channel,
        speechSeconds,
        versions: Object.fromEntries(groups.map(({ name, version }) => [name, version])),
        windows: own.flatMap((part) => part.windows),
        utterances: own.flatMap((part) => part.utterances),
        talk: {
          talkSeconds: speechSeconds,
          share: roundTo(framesIn(talks[channel]) / framesIn(talks.flat()), 3),
          syllablesPerSecond: roundTo(
            own.reduce((total, part) => total + part.syllables, 0) / speechSeconds,
            2,
          ),
          interruptions: countInterruptions(talks[channel], union(...talks.toSpliced(channel, 1))),
        },
        warnings: warningsFor({
          speechSeconds,
          clippedShare: audio.clippedShare[channel],
          clearanceDb: own[0].clearanceDb,
          mixed: false,
          truncated: audio.truncated,
        }),
      };
    });
  return {
    durationSeconds: roundTo(samples / ANALYSIS_RATE_HZ, 3),
    voices,
    conversation: {
      silenceSeconds: silences.total / FRAMES_PER_SECOND,
      overlapSeconds: framesIn(overlapsBetween(talks)) / FRAMES_PER_SECOND,
      silences: silences.longest.map(({ start, end }) => ({
        start: start / FRAMES_PER_SECOND,
        end: end / FRAMES_PER_SECOND,
      })),
    },
  };
}
