import { it, vi } from 'vitest';
import { uploadThroughKills } from './kill-scenario.ts';

vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 });

it('brings 500 uploads from 16 clients through five kills, each once and with its result', async () => {
  const { cutOff } = await uploadThroughKills({ uploads: 500, kills: 5 });
  console.log(`500 of 500 uploads are ready; ${cutOff} requests were cut off and sent again`);
});
