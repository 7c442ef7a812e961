import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import type { Table } from './table.ts';

const { document } = parseHTML('<!doctype html><html></html>');

export const PAGE_WIDTH = 960;
export const INK = '#1f5fa8';
export const CONTRAST_INK = '#b8541a';

/** A string becomes a text node, so no name from a corpus can become markup. */
export function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function tableSection({ title, note, rows: [headings, ...rows] }: Table): HTMLElement {
  const line = (tag: string, cells: string[]): HTMLElement =>
    element('tr', ...cells.map((cell) => element(tag, cell)));
  const table = element(
    'table',
    element('thead', line('th', headings)),
    element('tbody', ...rows.map((row) => line('td', row))),
  );
  return section(title, note, table);
}

export function plotSection(title: string, note: string, options: Plot.PlotOptions): HTMLElement {
  return section(
    title,
    note,
    Plot.plot({
      width: PAGE_WIDTH,
      style: { fontSize: '12px' },
      ariaLabel: title,
      ...options,
      document,
    }),
  );
}

export function section(title: string, note: string | undefined, ...content: Node[]): HTMLElement {
  return element(
    'section',
    element('h3', title),
    ...(note ? [element('p', note)] : []),
    element('div', ...content),
  );
}
