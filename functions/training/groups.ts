import type { Example } from '../../shared/models/learner.ts';

/** A group of fewer could point to a person, and a model's card outlives any erasure. */
const FEWEST_GROUP_SPEAKERS = 3;

/** The metadata key that gives a group column for one voice of several. */
export function voiceMetadataKey(column: string, voice: number): string {
  return `voice${voice}_${column}`;
}

/** A clip's metadata as group columns: what is said of all its voices, and of this one. */
export function groupsOfVoice(metadata: Record<string, string>, voice: number): Example['groups'] {
  const entries = Object.entries(metadata).flatMap(([key, value]) => {
    const [, owner, column] = key.match(/^voice(\d+)_(.+)$/s) ?? [key, voice, key];
    return Number(owner) === voice ? [[column, value]] : [];
  });
  return Object.fromEntries(entries);
}

/** Takes out every value, such as a ticket's number, that too few speakers share. */
export function keepSharedGroups(examples: Pick<Example, 'speaker' | 'groups'>[]): void {
  const speakersOf = new Map<string, Set<string>>();
  for (const { speaker, groups } of examples) {
    for (const group of Object.entries(groups).map((entry) => JSON.stringify(entry))) {
      speakersOf.set(group, (speakersOf.get(group) ?? new Set<string>()).add(speaker));
    }
  }
  for (const example of examples) {
    const shared = Object.entries(example.groups).filter(
      (entry) => (speakersOf.get(JSON.stringify(entry))?.size ?? 0) >= FEWEST_GROUP_SPEAKERS,
    );
    example.groups = Object.fromEntries(shared);
  }
}
