import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { compare } from '../shared/library/analyze.ts';
import type { Verdict } from '../shared/models/analysis.ts';
import { DEFAULT_MIN_CONFIDENCE } from '../shared/models/compare.ts';
import { numberOption, UsageError } from './arguments.ts';
import { BATCH_OPTIONS, readOptions } from './batch.ts';
import { formatTable, printable } from './table.ts';

export const usage = `Usage: demeanor compare A B [options]

Says which of two recordings is heard as higher on each trait and on friendliness.
Where a recording has several voices, name one as FILE:0 or FILE:1.

  --json               the comparison as JSON
  --min-confidence P   below this it is too close to call (default: ${DEFAULT_MIN_CONFIDENCE})
  --model FILE         a model from "demeanor train"; may be given once for each kind
  --voices N           how many people speak in each recording, 1 to 4
  --format NAME        for headerless files whose extension does not say

Example:
  demeanor compare call.wav:0 call.wav:1`;

export async function run(args: string[]): Promise<number> {
  const { json, voices, format } = BATCH_OPTIONS;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      json,
      voices,
      format,
      'min-confidence': { type: 'string' },
      model: { type: 'string', multiple: true },
    },
  });
  if (positionals.length !== 2) throw new UsageError('name exactly two recordings.');
  const [a, b] = positionals.map(fileAndVoice);
  const comparison = await compare(a.file, b.file, {
    ...readOptions(values),
    minConfidence: numberOption('minConfidence', values['min-confidence']),
    model: values.model,
    voiceOfA: a.voice,
    voiceOfB: b.voice,
  });
  if (values.json) console.log(JSON.stringify(comparison));
  else {
    const verdicts = Object.entries({
      ...comparison.traits,
      friendliness: comparison.friendliness,
    });
    const rows = verdicts.map(([name, verdict]) => [name, ...verdictCells(verdict)]);
    console.log(`A: ${printable(positionals[0])}\nB: ${printable(positionals[1])}\n`);
    console.log(formatTable([['', 'heard as higher', 'chance that A is'], ...rows]));
  }
  return 0;
}

function fileAndVoice(text: string): { file: string; voice?: number } {
  const match = existsSync(text) ? null : /^(.+):(\d+)$/.exec(text);
  return match ? { file: match[1], voice: Number(match[2]) } : { file: text };
}

function verdictCells(verdict: Verdict | null): string[] {
  if (!verdict) return ['too little speech', ''];
  return [verdict.higher?.toUpperCase() ?? 'too close to call', verdict.probability.toFixed(2)];
}
