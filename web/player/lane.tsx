import { Button, Group, Text } from '@mantine/core';
import { PlayIcon } from '@radix-ui/react-icons';
import { type MouseEvent, useMemo } from 'react';
import type { ClipTracks } from '../../functions/contract/features.ts';
import { Figure } from '../parts/figure.tsx';
import { clock } from '../parts/format.ts';
import { voiceName } from '../scores/words.ts';
import type { Moment, Voice } from '../service/answers.ts';
import { lanePlot, momentAt, type Span } from './lane-plot.ts';

interface Props {
  voice: Voice;
  tracks: ClipTracks;
  view: Span;
  seconds: number;
  play(start: number, end?: number): void;
}

export function Lane({ voice, tracks, view: { start, end }, seconds, play }: Props) {
  const options = useMemo(
    () => lanePlot(voice, tracks, { start, end }),
    [voice, tracks, start, end],
  );

  function playClicked({ clientX, currentTarget }: MouseEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    const clicked = start + ((clientX - left) / width) * (end - start);
    const moment = momentAt(voice.timeline, clicked);
    play(moment?.start ?? clicked, moment?.end);
  }

  const shortcut = (label: string, moment: Moment) => (
    <Button
      variant="subtle"
      size="compact-xs"
      leftSection={<PlayIcon aria-hidden />}
      onClick={() => play(moment.start, moment.end)}
    >
      {label} {clock(moment.start)}
    </Button>
  );

  return (
    <div>
      <Group gap={4}>
        <Text size="sm" fw={600} mr="auto">
          {voiceName(voice)}
        </Text>
        {voice.timeline.length > 1 && (
          <Group gap={4}>
            {shortcut('Most friendly', voice.moments.mostFriendly)}
            {shortcut('Least friendly', voice.moments.leastFriendly)}
          </Group>
        )}
      </Group>
      {/* biome-ignore lint/a11y: the player's buttons reach the same moments by keyboard. */}
      <div className="lane" onClick={playClicked}>
        <Figure
          label={`Pitch, syllables and friendliness of ${voiceName(voice)} over time`}
          options={options}
        />
        <div
          className="playhead"
          style={{ left: `${(100 * (seconds - start)) / (end - start)}%` }}
        />
      </div>
    </div>
  );
}
