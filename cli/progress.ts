const BAR_WIDTH = 24;
const REDRAW_MS = 100;
const ERASE_LINE = '\r\x1b[K';

let drawnAt = 0;

/** Draws a bar on standard error, if that is a terminal, and removes it when all is done. */
export function showProgress(stage: string, done: number, total: number): void {
  if (done >= total) clearProgress();
  else if (process.stderr.isTTY && Date.now() - drawnAt >= REDRAW_MS) {
    drawnAt = Date.now();
    const bar = '#'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '.');
    process.stderr.write(`${ERASE_LINE}${stage} [${bar}] ${done}/${total}`);
  }
}

/** Makes way for other output. */
export function clearProgress(): void {
  if (drawnAt > 0) process.stderr.write(ERASE_LINE);
  drawnAt = 0;
}
