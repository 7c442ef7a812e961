import type { APIGatewayProxyStructuredResultV2 } from 'aws-lambda';

/** An answer with its own status, media type or headers. */
export class Reply {
  readonly result: APIGatewayProxyStructuredResultV2;

  constructor(statusCode: number, body?: string | Buffer, headers: Record<string, string> = {}) {
    const isBase64Encoded = body instanceof Buffer;
    this.result = { statusCode, headers, isBase64Encoded, body: body?.toString('base64') };
  }

  static json(statusCode: number, value: unknown, headers: Record<string, string> = {}): Reply {
    return new Reply(statusCode, JSON.stringify(value), {
      'content-type': 'application/json',
      ...headers,
    });
  }
}
