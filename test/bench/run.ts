import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import type { Row } from './row.ts';

/** Runs every benchmark, or those named, one after another, and prints a Markdown table. */
const SUFFIX = '.bench.ts';
const all = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !all.includes(name));
if (unknown.length > 0) throw new Error(`No benchmark ${unknown}. There are: ${all.join(', ')}`);

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}\n`);
console.log(
  '| What | Ours | Beside | Result | Target | Met |\n| --- | --- | --- | --- | --- | --- |',
);
for (const name of asked.length > 0 ? asked : all) {
  const rows: Row[] = await (await import(`./${name}${SUFFIX}`)).default();
  for (const { what, ours, beside, result, target, met } of rows) {
    console.log(`| ${[what, ours, beside, result, target, met ? 'yes' : 'no'].join(' | ')} |`);
  }
}
