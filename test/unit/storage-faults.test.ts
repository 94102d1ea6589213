import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { readFile, rename } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { parseBucket } from '../../server/blobs/bucket.ts';
import { openDirectoryStorage } from '../../server/blobs/directory.ts';
import { openS3Storage } from '../../server/blobs/s3.ts';
import { temporaryDirectory } from '../support/server.ts';

vi.mock('node:fs/promises', { spy: true });
afterEach(() => vi.useRealTimers());

/** A stand-in on loopback, which gives each request the `[status, body]` that `answer` says. */
async function standIn(answer) {
  const server = createServer(async (request, response) => {
    const [status, body] = answer(request, await text(request));
    response.writeHead(status, { 'content-type': 'application/xml' }).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

const refusal = (status, code) => [status, `<Error><Code>${code}</Code></Error>`];
const bucketAt = (endpoint, variables) =>
  openS3Storage(parseBucket(new URL(`s3://rooms?endpoint=${endpoint}`), variables));
const KEYS = { AWS_ACCESS_KEY_ID: 'key', AWS_SECRET_ACCESS_KEY: 'sesame' };
const failure = (code) => Object.assign(new Error(code), { code });

test('a file that a scanner holds is written and read a moment later, and a full disk is told at once', async () => {
  const storage = openDirectoryStorage(temporaryDirectory());
  vi.mocked(rename).mockRejectedValueOnce(failure('EPERM'));
  vi.mocked(readFile).mockRejectedValueOnce(failure('EBUSY'));
  await storage.put('room', 'blob', Buffer.from('balls'));
  expect(String(await storage.get('room', 'blob'))).toBe('balls');

  vi.mocked(rename).mockRejectedValueOnce(failure('ENOSPC'));
  await expect(storage.put('room', 'other', Buffer.from('balls'))).rejects.toThrow('ENOSPC');
  expect(await storage.list('room')).toHaveLength(1);
});

test("S3's passing refusals are outlasted, and a lasting one is told at once", async () => {
  const answers = [refusal(400, 'RequestTimeout'), refusal(503, 'SlowDown'), refusal(503, 'SlowDown'), [200]];
  const storage = bucketAt(await standIn(() => answers.shift()), KEYS);
  await storage.put('room', 'blob', Buffer.from('balls'));
  expect(answers).toEqual([]);

  answers.push(refusal(403, 'AccessDenied'), [200]);
  await expect(storage.put('room', 'blob', Buffer.from('balls'))).rejects.toThrow('403 AccessDenied');
});

const inAnHour = () => new Date(Date.now() + 3_600_000).toISOString();

/** Each gives the variables of a source that hands out `session.token`. */
const SOURCES = {
  "a container's endpoint": async (session, file) => {
    writeFileSync(file, 'pod\n');
    const url = await standIn(({ headers }) =>
      headers.authorization === 'pod'
        ? [
            200,
            JSON.stringify({
              AccessKeyId: 'key',
              SecretAccessKey: 'sesame',
              Token: session.token,
              Expiration: inAnHour(),
            }),
          ]
        : [401],
    );
    return { AWS_CONTAINER_CREDENTIALS_FULL_URI: url, AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE: file };
  },
  'a web identity': async (session, file) => {
    writeFileSync(file, 'pod\n');
    const keys = () =>
      `<AccessKeyId>key</AccessKeyId><SecretAccessKey>sesame</SecretAccessKey><SessionToken>${session.token}</SessionToken><Expiration>${inAnHour()}</Expiration>`;
    const url = await standIn((_, body) =>
      /RoleArn=role&.*WebIdentityToken=pod$/.test(body)
        ? [200, `<Credentials>${keys()}</Credentials>`]
        : [400],
    );
    return { AWS_WEB_IDENTITY_TOKEN_FILE: file, AWS_ROLE_ARN: 'role', AWS_ENDPOINT_URL_STS: url };
  },
  'a credentials file': async (session, file) => {
    const lines = () => [
      '[default]',
      'aws_session_token = other',
      '[lab]',
      'aws_access_key_id = key',
      'aws_secret_access_key=sesame',
      `aws_session_token = ${session.token}`,
    ];
    session.changed = () => writeFileSync(file, lines().join('\r\n'));
    session.changed();
    return { AWS_SHARED_CREDENTIALS_FILE: file, AWS_PROFILE: 'lab' };
  },
};

test.each(Object.keys(SOURCES))(
  'a session token from %s is renewed before it expires, and when refused',
  async (name) => {
    const session = { token: 'first', changed() {} };
    const sent = [];
    const endpoint = await standIn(({ headers }) => {
      sent.push(headers['x-amz-security-token']);
      return sent.at(-1) === session.token ? [200] : [400];
    });
    const storage = bucketAt(endpoint, await SOURCES[name](session, join(temporaryDirectory(), 'secret')));
    vi.useFakeTimers({ toFake: ['Date'] });
    for (const [token, minutes] of [
      ['first', 0],
      ['first', 1],
      ['second', 55],
      ['third', 1],
    ]) {
      session.token = token;
      session.changed();
      vi.setSystemTime(Date.now() + minutes * 60_000);
      await storage.stat('room', 'blob');
    }
    expect(sent).toEqual(['first', 'first', 'second', 'second', 'third']);
  },
);
