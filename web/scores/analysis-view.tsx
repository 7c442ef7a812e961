import { Stack, Tabs, Text } from '@mantine/core';
import { counted, duration, percent } from '../parts/format.ts';
import { Note } from '../parts/page.tsx';
import { Player, type PlayerProps } from '../player/player.tsx';
import type { Voice } from '../service/answers.ts';
import { Caveat, ScoresView } from './scores-view.tsx';
import { voiceName } from './words.ts';

/** A recording to listen to, and how each of its voices is heard. */
export function AnalysisView(props: PlayerProps) {
  const { voices, models } = props.analysis;
  return (
    <>
      <Player {...props} />
      <Caveat />
      {voices.length === 1 ? <ScoresView {...voices[0]} /> : <VoiceTabs voices={voices} />}
      <Text size="xs" c="dimmed">
        Answered by {models.traits} and {models.friendliness}.
      </Text>
    </>
  );
}

function VoiceTabs({ voices }: { voices: Voice[] }) {
  return (
    <Tabs defaultValue="0">
      <Tabs.List aria-label="Voices">
        {voices.map((voice, index) => (
          <Tabs.Tab key={voice.voice} value={String(index)} maw="100%">
            {voiceName(voice)}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {voices.map((voice, index) => (
        <Tabs.Panel key={voice.voice} value={String(index)} pt="sm">
          <Stack>
            <Note>{describeTalk(voice)}</Note>
            <ScoresView {...voice} />
          </Stack>
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}

function describeTalk({ talk, friendlinessChange: change }: Voice): string {
  const talking = `Speaks for ${duration(talk.talkSeconds)}, ${percent(talk.share)} of the talk, with ${counted(talk.interruptions, 'interruption')}.`;
  if (change === null) return talking;
  const size = Math.abs(change).toFixed(1);
  const trend = size === '0.0' ? 'holds steady' : `${change < 0 ? 'falls' : 'rises'} by ${size}`;
  return `${talking} From the first third to the last, friendliness ${trend}.`;
}
