import { resolve } from 'node:path';
import { BallroomError } from '#shared/protocol/errors';
import { type Bucket, parseBucket } from './blobs/bucket.ts';

/** Give all three to run as a node of a cluster, or none. */
export interface ClusterOptions {
  /** `postgres://…` */
  database?: string;
  /** `redis://…` or `rediss://…` */
  redis?: string;
  /** `s3://…`, or a directory that all nodes share. */
  blobs?: string;
}

export interface ClusterSettings {
  database: string;
  redis: string;
  blobs: Bucket | string;
}

const FORMS = {
  database: 'postgres://USER:PASSWORD@HOST/DATABASE',
  redis: 'redis://HOST',
  blobs: 's3://BUCKET or a shared directory',
};

function isDecodable(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

/** An address may hold a password, so no message quotes it. */
function parseAddress(option: keyof ClusterOptions, text: string, scheme: RegExp): URL {
  if (!scheme.test(text)) throw new BallroomError('invalid', `--${option} takes ${FORMS[option]}.`);
  const url = URL.canParse(text) && isDecodable(text) ? new URL(text) : undefined;
  // A later @ means that the password was cut short, and its rest would be looked up as a host.
  if (url && !`${url.pathname}${url.search}${url.hash}`.includes('@')) return url;
  const message = `--${option} is not a valid address. In a password, write / ? # @ % as %2F %3F %23 %40 %25.`;
  throw new BallroomError('invalid', message);
}

/** Undefined for an embedded server. */
export function clusterSettings(
  options: ClusterOptions,
  variables: NodeJS.ProcessEnv,
): ClusterSettings | undefined {
  const { database, redis, blobs } = options;
  if ([database, redis, blobs].every((value) => value === undefined)) return undefined;
  if (!database || !redis || !blobs) {
    const missing = (['database', 'redis', 'blobs'] as const).filter((option) => !options[option]);
    const list = missing.map((option) => `--${option} (${FORMS[option]})`).join(' and ');
    throw new BallroomError('invalid', `A node of a cluster also needs ${list}.`);
  }
  // One letter before a colon is a Windows drive.
  const isDirectory = !/^[a-z][\w+]+:/i.test(blobs);
  return {
    database: parseAddress('database', database, /^postgres(ql)?:\/\//).href,
    redis: parseAddress('redis', redis, /^rediss?:\/\//).href,
    blobs: isDirectory ? resolve(blobs) : parseBucket(parseAddress('blobs', blobs, /^s3:\/\//), variables),
  };
}
