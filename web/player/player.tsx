import { ActionIcon, Group, SegmentedControl, Text } from '@mantine/core';
import { PauseIcon, PlayIcon, TrackNextIcon, TrackPreviousIcon } from '@radix-ui/react-icons';
import { useMemo, useState } from 'react';
import type { ClipTracks } from '../../functions/contract/features.ts';
import { clock } from '../parts/format.ts';
import { Panel } from '../parts/page.tsx';
import { Problem } from '../parts/states.tsx';
import type { Analysis, Moment } from '../service/answers.ts';
import { Lane } from './lane.tsx';
import { type AudioSource, useAudio } from './use-audio.ts';
import { useWaveform, WAVE_STYLE } from './use-waveform.ts';

export interface PlayerProps {
  analysis: Analysis;
  tracks: ClipTracks;
  audio: AudioSource;
}

/** How much of a long recording the lanes can show; they turn the page as it plays. */
const ZOOMS = [
  { label: '5 min', value: 300 },
  { label: '30 s', value: 30 },
];

/** Playing a moment stops a little past its end, where the next may already have begun. */
const OVERRUN_SECONDS = 0.1;

export function Player({ analysis: { voices, durationSeconds }, tracks, audio }: PlayerProps) {
  const { media, problem } = useAudio(audio);
  const { container, seconds, isPlaying, play, pause } = useWaveform(
    media,
    tracks,
    durationSeconds,
  );
  const [shownSeconds, setShownSeconds] = useState(durationSeconds);
  const zooms = ZOOMS.filter(({ value }) => value < durationSeconds);
  const page = Math.min(
    Math.floor(seconds / shownSeconds),
    Math.ceil(durationSeconds / shownSeconds) - 1,
  );
  const view = { start: page * shownSeconds, end: (page + 1) * shownSeconds };
  const moments = useMemo(
    () => voices.flatMap(({ timeline }) => timeline).sort((a, b) => a.start - b.start),
    [voices],
  );
  const previous = moments.findLast(({ end }) => end < seconds - OVERRUN_SECONDS) ?? moments[0];
  const next = moments.find(({ start }) => start > seconds - (isPlaying ? 0 : OVERRUN_SECONDS));

  const skip = (label: string, Icon: typeof PlayIcon, moment?: Moment) => (
    <ActionIcon
      variant="default"
      radius="xl"
      aria-label={label}
      disabled={!moment || Boolean(problem)}
      onClick={() => play(moment?.start, moment?.end)}
    >
      <Icon aria-hidden />
    </ActionIcon>
  );

  return (
    <Panel>
      <Group gap="xs">
        {skip('Previous moment', TrackPreviousIcon, previous)}
        <ActionIcon
          size="lg"
          radius="xl"
          aria-label={isPlaying ? 'Pause' : 'Play'}
          disabled={Boolean(problem)}
          onClick={() => (isPlaying ? pause() : play())}
        >
          {isPlaying ? <PauseIcon aria-hidden /> : <PlayIcon aria-hidden />}
        </ActionIcon>
        {skip('Next moment', TrackNextIcon, next)}
        <Text size="sm" role="timer" mr="auto">
          {clock(seconds)} / {clock(durationSeconds)}
        </Text>
        {zooms.length > 0 && (
          <SegmentedControl
            size="xs"
            aria-label="Time shown in the lanes"
            data={[{ label: 'All', value: durationSeconds }, ...zooms]}
            value={shownSeconds}
            onChange={setShownSeconds}
          />
        )}
      </Group>
      <Problem error={problem} />
      <div ref={container} style={{ height: WAVE_STYLE.height }} />
      {voices.map((voice) => (
        <Lane key={voice.voice} {...{ voice, tracks, view, seconds, play }} />
      ))}
      <Text size="xs" c="dimmed">
        The line is pitch and the dashes are syllables. Each block is a moment, from unfriendly (0,
        orange) to friendly (10, green): click one to hear it.
      </Text>
    </Panel>
  );
}
