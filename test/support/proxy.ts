import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Message {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface Answer {
  status: number;
  headers?: IncomingHttpHeaders;
  body: Buffer | string;
}

/** Gives the answer to send, or undefined to drop the connection. */
export type Interference = (
  message: Message,
  forward: (body?: Buffer) => Promise<Answer>,
) => Promise<Answer | undefined>;

/** A loopback proxy in front of one of our own servers, through which a test lets things fail. */
export async function startProxy(target: string) {
  const { hostname, port } = new URL(target);
  const passOn: Interference = (_, forward) => forward();
  let interference = passOn;
  const server = createServer(async (incoming, outgoing) => {
    const { method = '', url: path = '', headers } = incoming;
    const message = { method, path, headers, body: await buffer(incoming) };
    const answer = await interference(message, async (body = message.body) => {
      const { expect: _, 'transfer-encoding': __, ...kept } = headers;
      const sent = request({
        hostname,
        port,
        method,
        path,
        headers: { ...kept, 'content-length': body.length },
      });
      const [reply] = await once(sent.end(body), 'response');
      return { status: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
    });
    if (answer) outgoing.writeHead(answer.status, answer.headers).end(answer.body);
    else outgoing.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** With no argument, everything passes again. */
    interfere(next = passOn) {
      interference = next;
    },
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
