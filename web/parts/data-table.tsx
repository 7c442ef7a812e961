import { Table, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';

export interface Column<Row> {
  title: string;
  cell(row: Row, index: number): ReactNode;
  /** Left out on a phone. */
  isExtra?: boolean;
  /** Holds buttons: as narrow as they are, and titled only for screen readers. */
  isControl?: boolean;
  width?: string | number;
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  keyOf(row: Row): string;
}

export function DataTable<Row>({ label, columns, rows, keyOf }: Props<Row>) {
  const shown = ({ isExtra }: Column<Row>) => ({ visibleFrom: isExtra ? 'md' : undefined });
  return (
    <Table aria-label={label} verticalSpacing="xs" tabularNums>
      <Table.Thead>
        <Table.Tr>
          {columns.map((column) => (
            <Table.Th
              key={column.title}
              w={column.isControl ? 1 : column.width}
              style={{ overflowWrap: 'normal' }}
              {...shown(column)}
            >
              {column.isControl ? <VisuallyHidden>{column.title}</VisuallyHidden> : column.title}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row, index) => (
          <Table.Tr key={keyOf(row)}>
            {columns.map((column) => (
              <Table.Td key={column.title} {...shown(column)}>
                {column.cell(row, index)}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
