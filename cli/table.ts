/** Text that cannot steer a terminal: control characters are spelled out. */
export function printable(text: string): string {
  return text.replace(
    /\p{Cc}/gu,
    (mark) => `\\x${mark.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

/** Rows as aligned columns. Columns that hold only figures under their heading align right. */
export function formatTable(rows: string[][], indent = ''): string {
  const cells = rows.map((row) => row.map(printable));
  const columns = cells[0].map((_, column) => ({
    width: cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
    figures: cells.slice(1).every((row) => /^[-+\d.]*$/.test(row[column] ?? '')),
  }));
  const pad = (cell: string, column: number): string =>
    columns[column].figures
      ? cell.padStart(columns[column].width)
      : cell.padEnd(columns[column].width);
  return cells.map((row) => indent + row.map(pad).join('  ').trimEnd()).join('\n');
}
