import * as z from 'zod';

// zod otherwise tries `eval` as it builds a schema, which the page's security policy reports.
z.config({ jitless: true });
