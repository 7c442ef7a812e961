import { AwsError } from './aws-error.ts';
import type { Exchange } from './http.ts';
import type { ServiceLog } from './log.ts';
import { verifyRequest, verifyText } from './signature.ts';
import type { FunctionSpec, Statement } from './specs.ts';

/** Whoever can read the data folder's secret may do anything, as an account's owner may. */
export const OWNER = 'owner';

export const MISSING_GRANT = 'The template does not grant a call that a handler made';

/** The signer of a request, with the IAM policy that the template gives it. */
export interface Caller {
  may(action: string, resource: string): boolean;
  /** Refuses as IAM would, so that a missing grant shows before a deployment. */
  require(action: string, resource: string): void;
}

/** Tells who signed a request. Each function signs with its own name as the access key id. */
export class Access {
  readonly #secret: string;
  readonly #callers = new Map<string, Caller>();

  constructor(functions: FunctionSpec[], secret: string, log: ServiceLog) {
    this.#secret = secret;
    const everything: Statement[] = [{ Effect: 'Allow', Action: '*', Resource: '*' }];
    for (const { name, policy } of [...functions, { name: OWNER, policy: everything }]) {
      this.#callers.set(name, callerOf(name, policy, log));
    }
  }

  ofRequest(exchange: Exchange, payloadHash: string): Caller {
    return this.#named(verifyRequest(exchange, payloadHash, this.#secret, Date.now()));
  }

  ofPostPolicy(policy: string, credential: string, signature: string): Caller {
    return this.#named(verifyText(policy, { credential, signature }, this.#secret));
  }

  #named(accessKeyId: string): Caller {
    const caller = this.#callers.get(accessKeyId);
    if (!caller) throw new AwsError(403, 'InvalidAccessKeyId', 'The access key is not known.');
    return caller;
  }
}

/** IAM's rule for one identity: a statement must allow the call, and none may deny it. */
export function compilePolicy(policy: Statement[]): Caller['may'] {
  const rules = policy
    // Conditions are not evaluated, so a conditional statement can refuse but never grant.
    .filter(({ Effect, Condition }) => Effect === 'Deny' || !Condition)
    .map(({ Effect, Action, Resource }) => ({
      allows: Effect === 'Allow',
      actions: wildcards(Action, 'i'),
      resources: wildcards(Resource, 's'),
    }));
  return (action, resource) => {
    const met = rules.filter((rule) => rule.actions.test(action) && rule.resources.test(resource));
    return met.length > 0 && met.every(({ allows }) => allows);
  };
}

function callerOf(name: string, policy: Statement[], log: ServiceLog): Caller {
  const may = compilePolicy(policy);
  return {
    may,
    require(action, resource) {
      if (may(action, resource)) return;
      const message = `${name} is not authorized to perform ${action} on ${resource}`;
      log.error(MISSING_GRANT, message);
      throw new AwsError(403, 'AccessDenied', message);
    },
  };
}

function wildcards(patterns: string | string[], flags: string): RegExp {
  const sources = [patterns].flat().map((pattern) =>
    pattern
      .replace(/[.+^${}()|[\]\\]/g, '\\$&')
      .replaceAll('?', '.')
      .replaceAll('*', '.*'),
  );
  return new RegExp(`^(${sources.join('|')})$`, flags);
}
