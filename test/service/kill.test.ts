import { it } from 'vitest';
import { uploadThroughKills } from './kill-scenario.ts';

it('loses no acknowledged upload to kill -9, and stores none twice', async () => {
  await uploadThroughKills({ uploads: 48, kills: 1 });
});
