/** The limits that users are told. */
export const LIMITS = {
  /** Lambda takes 6 MB each way, and the gateway sends bodies in base64. */
  bodyBytes: 4 * 2 ** 20,
  bodySeconds: 15 * 60,
  fileBytes: 2 ** 30,
  fileSeconds: 3 * 60 * 60,
  channels: 8,
  voices: 4,
  speechSeconds: 0.4,
  traitSpeechSeconds: 1.5,
  timelineEntries: 2000,
  ratingsPerRequest: 10_000,
  rankingSubjects: 1000,
  profileClips: 100,
  metadataBytes: 2048,
  speakerIdLength: 128,
} as const;
