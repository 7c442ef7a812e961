import type { RequestListener } from 'node:http';
import { DemeanorError } from '../../shared/errors.ts';
import { AwsError } from './aws-error.ts';
import type { Cloud } from './cloud.ts';
import { AWS_PATH } from './environment.ts';
import { createGateway } from './gateway.ts';
import { type Exchange, exchangeOf } from './http.ts';
import { sendJsonError } from './json-protocol.ts';
import type { ServiceLog } from './log.ts';
import { admitOrigin, answerPreflight, isAddressedToLoopback } from './origins.ts';
import { sendProblem } from './problem.ts';
import { sendXmlError } from './s3/xml.ts';
import type { RouteSpec } from './specs.ts';

const FAILED = 'The service failed; its log has the cause.';

/** The one listener: the API's routes, and under `AWS_PATH` the services behind them. */
export function createFrontDoor(
  routes: RouteSpec[],
  cloud: Cloud,
  origins: string[],
  log: ServiceLog,
): RequestListener {
  const gateway = createGateway(routes, cloud.functions);

  async function answer(exchange: Exchange): Promise<void> {
    if (!isAddressedToLoopback(exchange)) {
      throw new DemeanorError('forbidden', 'Address this service as 127.0.0.1 or localhost.');
    }
    if (!admitOrigin(exchange, origins)) {
      throw new DemeanorError('forbidden', 'This origin is not allowed; see --allow-origin.');
    }
    if (exchange.method === 'OPTIONS') return answerPreflight(exchange);
    if (!isForAws(exchange)) return gateway(exchange);
    return cloud.answer(exchange, exchange.path.split('/').slice(2));
  }

  function fail(exchange: Exchange, error: unknown): void {
    if (exchange.response.headersSent || exchange.response.destroyed) {
      exchange.response.destroy();
      return;
    }
    const { status = 500 } = error as { status?: number };
    if (status >= 500) log.error('A request failed', error);
    if (error instanceof DemeanorError) sendProblem(exchange, error);
    else if (!isForAws(exchange))
      sendProblem(exchange, new DemeanorError('internal_error', FAILED));
    else {
      const send = exchange.path.startsWith(`${AWS_PATH}/s3/`) ? sendXmlError : sendJsonError;
      send(
        exchange,
        error instanceof AwsError ? error : new AwsError(500, 'InternalError', FAILED),
      );
    }
  }

  return (request, response) => {
    const exchange = exchangeOf(request, response);
    answer(exchange)
      .catch((error) => fail(exchange, error))
      // A client that is refused while still sending hears so only if the rest is taken.
      .finally(() => request.unpipe().resume());
  };
}

function isForAws({ path }: Exchange): boolean {
  return `${path}/`.startsWith(`${AWS_PATH}/`);
}
