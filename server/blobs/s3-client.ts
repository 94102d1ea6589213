import { createHash } from 'node:crypto';
import { AwsV4Signer } from 'aws4fetch';
import pLimit from 'p-limit';
import { type Patience, retry } from '#shared/async/retry';
import type { Bucket } from './bucket.ts';
import { KeyRing } from './credentials.ts';
import { STORAGE_RETRIES } from './storage.ts';
import { textOf, xmlOf } from './xml.ts';

const REQUESTS_AT_ONCE = 64;
/** For one try, which may carry the largest blob. */
const REQUEST_TIME = 120_000;
/** Refusals under a status of 500 that Amazon's own clients repeat too. */
const PASSING_CODES = ['RequestTimeout', 'SlowDown', 'OperationAborted', 'ExpiredToken'];

export interface Answer {
  status: number;
  headers: Headers;
  body: Buffer;
}

/** `path` is relative to the bucket. An object that is not there answers 404; every other failure throws. */
export type SendToS3 = (
  method: string,
  path: string,
  content?: { body: Uint8Array; headers: Record<string, string> },
) => Promise<Answer>;

/** Only the code is kept: the rest of a refusal can quote the request, with its session token. */
class Refusal extends Error {
  readonly reason: string;
  /** Whether the same request may well work a moment later. */
  isPassing: boolean;

  constructor(answer: Answer) {
    const { status, headers } = answer;
    const reason = headers.get('content-type')?.includes('xml') ? textOf(xmlOf(answer), 'Code') : '';
    super(`S3 answered ${status} ${reason}`.trim());
    this.reason = reason;
    this.isPassing = status >= 500 || status === 408 || status === 429 || PASSING_CODES.includes(reason);
  }
}

const PATIENCE: Patience = {
  retries: STORAGE_RETRIES,
  isPassing: (error) => !(error instanceof Refusal) || error.isPassing,
};

export function createS3Client({ url, region, credentials }: Bucket): SendToS3 {
  const signing = { service: 's3', region, cache: new Map() };
  const ring = new KeyRing(credentials);
  const inTurn = pLimit(REQUESTS_AT_ONCE);

  const attempt: SendToS3 = async (method, path, content) => {
    const body = content?.body as Uint8Array<ArrayBuffer> | undefined;
    const digest = createHash('sha256')
      .update(body ?? '')
      .digest('hex');
    const headers = { ...content?.headers, 'x-amz-content-sha256': digest };
    const keys = await ring.current();
    const signed = await new AwsV4Signer({ ...signing, ...keys, method, url: url + path, headers }).sign();
    const signal = AbortSignal.timeout(REQUEST_TIME);
    const response = await fetch(signed.url, {
      method,
      headers: signed.headers,
      body,
      signal,
      redirect: 'manual',
    });
    const answer = {
      status: response.status,
      headers: response.headers,
      body: Buffer.from(await response.arrayBuffer()),
    };
    if (answer.status < 300) return answer;
    const refusal = new Refusal(answer);
    if (answer.status === 404 && (method === 'HEAD' || refusal.reason === 'NoSuchKey')) return answer;
    // An expired token gets either status, and the answer to a HEAD has no code to tell it by.
    if (answer.status === 400 || answer.status === 403) refusal.isPassing ||= await ring.refused(keys);
    throw refusal;
  };

  return (method, path, content) => retry(() => inTurn(attempt, method, path, content), undefined, PATIENCE);
}
