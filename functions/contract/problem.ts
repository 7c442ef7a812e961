import * as z from 'zod';

/** RFC 9457, with a stable code. */
export const problemSchema = z
  .object({
    title: z.string(),
    status: z.int(),
    code: z.string(),
    detail: z.string().describe('The cause, with the measured value and the limit.'),
    requestId: z.string(),
    rows: z.array(z.unknown()).optional().describe('Each bad row of a ratings table.'),
  })
  .meta({ id: 'Problem' });
export type Problem = z.infer<typeof problemSchema>;
