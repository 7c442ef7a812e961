// Stores two recordings in a service and compares them.
// Run, with DEMEANOR_URL and DEMEANOR_API_KEY set: node examples/client.js
import { readFile } from 'node:fs/promises';
import { createClient } from 'demeanor/client';

const client = createClient({ url: process.env.DEMEANOR_URL, key: process.env.DEMEANOR_API_KEY });

async function store(name) {
  const { id } = await client.upload(await readFile(`samples/${name}`), { name });
  const clip = await client.waitForClip(id);
  if (clip.status === 'failed') throw new Error(`${name}: ${clip.error.code}`);
  return `clip:${id}`;
}

const [a, b] = await Promise.all([store('hello.wav'), store('closed.wav')]);
const { traits } = await client.compare({ query: { a, b } });
console.log('Heard as more outgoing:', traits.extraversion);
