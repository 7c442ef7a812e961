// Analyses and compares two recordings, with no server. Run: node examples/library.js
import { analyze, compare } from 'demeanor';

const { voices } = await analyze('samples/hello.wav');
const { traits, friendliness } = voices[0];
console.log(`Extraversion is heard as ${traits.extraversion.degree} of 5.`);
console.log(`Friendliness is heard as ${friendliness.degree} of 10.`);

const comparison = await compare('samples/hello.wav', 'samples/closed.wav');
console.log('Heard as more outgoing:', comparison.traits.extraversion);
