import { join } from 'node:path';
import { run } from '../../cli/train.ts';
import { dataPath } from '../support/data.ts';

/** Fits the starter models again, or the kinds named, with `demeanor train`. */
const STARTERS = {
  traits: {
    corpus: 'sspnet',
    source:
      'SSPNet Speaker Personality Corpus (Mohammadi and Vinciarelli, IEEE Transactions on Affective Computing 3(3), 2012): French-language radio, rated by 11 judges. The corpus states no licence, so this model is for research only. For commercial use, train on your own ratings or ask its authors.',
  },
  friendliness: {
    corpus: 'crema-d',
    source:
      "Contains information from CREMA-D (Cao, Cooper, Keutmann, Gur, Nenkova and Verma, 2014), made available under the Open Database License 1.0: acted English, with listeners' votes on the voice alone. No listener rated friendliness; it is derived from the emotion shares and an acoustic index of softness.",
  },
};

const kinds = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STARTERS);
for (const kind of kinds) {
  const { corpus, source } = STARTERS[kind];
  const out = join(import.meta.dirname, `../../shared/models/starter/${kind}.json`);
  const options = ['--out', out, '--name', 'starter-1', '--source', source, '--augment'];
  await run([dataPath(corpus), ...options, '--jobs', '1']);
}
