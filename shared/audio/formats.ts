/** Formats with no header, as switchboards write them. Each name is also its file extension. */
export const HEADERLESS_FORMATS = [
  'ulaw',
  'mulaw',
  'ul',
  'pcmu',
  'alaw',
  'al',
  'pcma',
  'sln',
  'slin',
  'sln12',
  'sln16',
  'sln24',
  'sln32',
  'sln44',
  'sln48',
  'gsm',
] as const;

export type HeaderlessFormat = (typeof HEADERLESS_FORMATS)[number];

/** By which a folder's audio files are picked out: lower case, with the dot. */
export const AUDIO_EXTENSIONS: readonly string[] = [
  ...'wav wave rf64 bwf flac mp3 mp2 mpga ogg oga ogv opus webm weba mka mkv'.split(' '),
  ...'m4a m4b m4v mp4 mov 3gp 3gpp 3g2 aac amr awb aif aiff aifc au snd caf'.split(' '),
  ...'wma wmv avi'.split(' '),
  ...HEADERLESS_FORMATS,
].map((extension) => `.${extension}`);

/** How each container starts, read as Latin-1. The first that matches counts. */
const CONTAINERS = {
  wav: { start: /^(RIFF|RIFX|RF64|BW64).{4}WAVE/s, mediaType: 'audio/wav' },
  flac: { start: /^fLaC/, mediaType: 'audio/flac' },
  ogg: { start: /^OggS/, mediaType: 'audio/ogg' },
  matroska: { start: /^.E\xdf\xa3/s, mediaType: 'audio/webm' },
  mp4: { start: /^.{4}(ftyp|styp|moov|mdat|wide|free)/s, mediaType: 'audio/mp4' },
  aiff: { start: /^FORM.{4}AIF[FC]/s, mediaType: 'audio/aiff' },
  au: { start: /^\.snd/, mediaType: 'audio/basic' },
  caf: { start: /^caff/, mediaType: 'audio/x-caf' },
  amr: { start: /^#!AMR(-WB)?\n/, mediaType: 'audio/amr' },
  adts: { start: /^\xff[\xf0\xf1\xf8\xf9]/, mediaType: 'audio/aac' },
  mp3: { start: /^(ID3|\xff[\xe2-\xe7\xf2-\xf7\xfa-\xfd])/, mediaType: 'audio/mpeg' },
};

export type Container = keyof typeof CONTAINERS;

export function containerOf(firstBytes: Uint8Array): Container | undefined {
  const start = String.fromCharCode(...firstBytes.subarray(0, 16));
  return (Object.keys(CONTAINERS) as Container[]).find((name) =>
    CONTAINERS[name].start.test(start),
  );
}

/** The media type to serve a recording with, from its first 16 bytes. */
export function mediaTypeOf(firstBytes: Uint8Array): string {
  const container = containerOf(firstBytes);
  return container ? CONTAINERS[container].mediaType : 'application/octet-stream';
}
