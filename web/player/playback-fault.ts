const FRESH_LINK_MILLISECONDS = 60_000;

export const UNPLAYABLE =
  'This browser cannot play this recording. WAV, MP3 and FLAC are the safest choices.';

/**
 * An audio element does not say whether its link expired or its format is at fault. The link's age
 * tells, where its expiry time would not: this device's clock may be wrong.
 */
export function mayHaveExpired(linkedAt: number): boolean {
  return Date.now() - linkedAt > FRESH_LINK_MILLISECONDS;
}
