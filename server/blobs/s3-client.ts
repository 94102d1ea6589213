import { createHash } from 'node:crypto';
import { AwsV4Signer } from 'aws4fetch';
import pLimit from 'p-limit';
import pRetry from 'p-retry';
import { filter, parse, type TNode, toContentString } from 'txml/txml';
import type { Bucket } from './bucket.ts';

const REQUESTS_AT_ONCE = 64;
/** For one try, which may carry the largest blob. */
const REQUEST_TIME = 120_000;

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

type Xml = (TNode | string)[];

export function xmlOf({ body }: Answer): Xml {
  return parse(body.toString(), { decodeEntities: true });
}

export function elementsOf(xml: Xml, name: string): TNode[] {
  return filter(xml, ({ tagName }) => tagName === name);
}

export function textOf(xml: Xml, name: string): string {
  return toContentString(elementsOf(xml, name));
}

/** Only the code is kept: the rest of a refusal can quote the request, with its session token. */
function refusalOf(answer: Answer): Error {
  const code = answer.headers.get('content-type')?.includes('xml') ? textOf(xmlOf(answer), 'Code') : '';
  return new Error(`S3 answered ${answer.status} ${code}`.trim());
}

export function createS3Client({ url, region, credentials }: Bucket): SendToS3 {
  const signing = { ...credentials, service: 's3', region, cache: new Map() };
  const inTurn = pLimit(REQUESTS_AT_ONCE);

  const attempt: SendToS3 = async (method, path, content) => {
    const body = content?.body as Uint8Array<ArrayBuffer> | undefined;
    const digest = createHash('sha256')
      .update(body ?? '')
      .digest('hex');
    const headers = { ...content?.headers, 'x-amz-content-sha256': digest };
    const signed = await new AwsV4Signer({ ...signing, method, url: url + path, headers }).sign();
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
    if (answer.status >= 500 || answer.status === 429) throw refusalOf(answer);
    return answer;
  };

  return async (method, path, content) => {
    const answer = await pRetry(() => inTurn(attempt, method, path, content), {
      retries: 3,
      minTimeout: 100,
    });
    if (answer.status < 300) return answer;
    const refusal = refusalOf(answer);
    const isMissing = answer.status === 404 && (method === 'HEAD' || refusal.message.endsWith('NoSuchKey'));
    if (isMissing) return answer;
    throw refusal;
  };
}
