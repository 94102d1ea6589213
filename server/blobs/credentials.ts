import { readFile } from 'node:fs/promises';
import * as v from 'valibot';

export interface Keys {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  /** In milliseconds, where their source says. */
  expiresAt?: number;
}

/** Fixed keys, or a way to get the current ones. */
export type Credentials = Keys | (() => Promise<Keys>);

const REQUEST_TIME = 10_000;
/** Keys are renewed this long before they expire. Those that give no time are read again as often. */
const MARGIN = 5 * 60_000;
/** So that a source which fails, or has only old keys, is not asked for every request. */
const LEAST_INTERVAL = 1000;
/** Where Amazon ECS serves a task's keys. */
const CONTAINER_HOST = 'http://169.254.170.2';

const filled = v.pipe(v.string(), v.nonEmpty());
const sessionSchema = v.object({
  AccessKeyId: filled,
  SecretAccessKey: filled,
  Token: v.optional(v.string()),
  Expiration: v.optional(v.string()),
});

/** The message names no value, since any of them may be a secret. */
function keysOf(session: unknown, source: string): Keys {
  if (!v.is(sessionSchema, session)) throw new Error(`${source} gave no keys`);
  const { AccessKeyId: accessKeyId, SecretAccessKey: secretAccessKey, Token: sessionToken } = session;
  return {
    accessKeyId,
    secretAccessKey,
    sessionToken,
    expiresAt: Date.parse(session.Expiration ?? '') || undefined,
  };
}

async function ask(url: string, source: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, {
    ...init,
    redirect: 'manual',
    signal: AbortSignal.timeout(REQUEST_TIME),
  });
  if (!response.ok) throw new Error(`${source} answered ${response.status}`);
  return response;
}

async function fromContainer(url: string, variables: NodeJS.ProcessEnv): Promise<Keys> {
  const source = "The container's credentials endpoint";
  const { AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE: file, AWS_CONTAINER_AUTHORIZATION_TOKEN: given } =
    variables;
  const authorization = file ? (await readFile(file, 'utf8')).trim() : given;
  const response = await ask(url, source, { headers: authorization ? { authorization } : {} });
  return keysOf(await response.json().catch(() => null), source);
}

async function fromWebIdentity(file: string, region: string, variables: NodeJS.ProcessEnv): Promise<Keys> {
  const body = new URLSearchParams({
    Action: 'AssumeRoleWithWebIdentity',
    Version: '2011-06-15',
    RoleArn: variables.AWS_ROLE_ARN ?? '',
    RoleSessionName: variables.AWS_ROLE_SESSION_NAME ?? 'ballroom',
    WebIdentityToken: (await readFile(file, 'utf8')).trim(),
  });
  const url =
    variables.AWS_ENDPOINT_URL_STS || variables.AWS_ENDPOINT_URL || `https://sts.${region}.amazonaws.com/`;
  // Every server reads its settings through this file, and few need XML.
  const { textOf, xmlOf } = await import('./xml.ts');
  const xml = xmlOf({ body: await (await ask(url, 'STS', { method: 'POST', body })).text() });
  const [AccessKeyId, SecretAccessKey, Token, Expiration] = [
    'AccessKeyId',
    'SecretAccessKey',
    'SessionToken',
    'Expiration',
  ].map((name) => textOf(xml, name));
  return keysOf({ AccessKeyId, SecretAccessKey, Token, Expiration }, 'STS');
}

async function fromFile(file: string, profile: string): Promise<Keys> {
  const sections = (await readFile(file, 'utf8')).split(/^\s*\[/m);
  const section = sections.find((text) => text.startsWith(`${profile}]`)) ?? '';
  const [AccessKeyId, SecretAccessKey, Token] = ['access_key_id', 'secret_access_key', 'session_token'].map(
    (name) => new RegExp(`^[ \\t]*aws_${name}[ \\t]*=[ \\t]*(\\S+)`, 'im').exec(section)?.[1],
  );
  return keysOf({ AccessKeyId, SecretAccessKey, Token }, `The profile "${profile}" of ${file}`);
}

/** The source of temporary keys that Amazon's variables name, if any. Nothing is asked that they do not name. */
export function renewableCredentials(variables: NodeJS.ProcessEnv, region: string): Credentials | undefined {
  const { AWS_WEB_IDENTITY_TOKEN_FILE: identity, AWS_SHARED_CREDENTIALS_FILE: file } = variables;
  const { AWS_CONTAINER_CREDENTIALS_RELATIVE_URI: path, AWS_CONTAINER_CREDENTIALS_FULL_URI: url } = variables;
  const container = path ? CONTAINER_HOST + path : url;
  if (identity) return () => fromWebIdentity(identity, region, variables);
  if (file) return () => fromFile(file, variables.AWS_PROFILE || 'default');
  return container ? () => fromContainer(container, variables) : undefined;
}

/** Keeps a source's keys until they are about to expire or have been refused. */
export class KeyRing {
  readonly #source: () => Promise<Keys>;
  #keys: Keys | undefined;
  #askedAt = 0;
  #renewAt = 0;
  #renewing: Promise<Keys> | undefined;

  constructor(credentials: Credentials) {
    this.#source = typeof credentials === 'function' ? credentials : async () => credentials;
  }

  async current(): Promise<Keys> {
    if (this.#keys && Date.now() < Math.max(this.#renewAt, this.#askedAt + LEAST_INTERVAL)) return this.#keys;
    this.#renewing ??= this.#renew().finally(() => {
      this.#renewing = undefined;
    });
    return this.#renewing;
  }

  /** Says whether there are other keys to try. */
  async refused(keys: Keys): Promise<boolean> {
    if (keys === this.#keys) this.#renewAt = 0;
    const { accessKeyId, sessionToken } = await this.current();
    return accessKeyId !== keys.accessKeyId || sessionToken !== keys.sessionToken;
  }

  async #renew(): Promise<Keys> {
    try {
      this.#keys = await this.#source();
      this.#renewAt = this.#keys.expiresAt ? this.#keys.expiresAt - MARGIN : Date.now() + MARGIN;
    } catch (error) {
      // The old keys may be good for some minutes yet.
      if (!this.#keys) throw error;
    }
    this.#askedAt = Date.now();
    return this.#keys;
  }
}
