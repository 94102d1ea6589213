import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { clusterSettings } from '../../server/cluster-settings.ts';

const WHOLE = {
  database: 'postgres://ada:sesame@db/rooms',
  redis: 'rediss://:sesame@cache/2',
  blobs: 'shared',
};
const KEYS = { AWS_ACCESS_KEY_ID: 'key', AWS_SECRET_ACCESS_KEY: 'sesame' };

function refusalOf(options: object, variables = {}): string {
  try {
    clusterSettings(options, variables);
  } catch (error) {
    return error.message;
  }
}

test('no option makes an embedded server, and all three a node', () => {
  expect(clusterSettings({}, KEYS)).toBeUndefined();
  expect(clusterSettings(WHOLE, {})).toEqual({ ...WHOLE, blobs: resolve('shared') });
});

test.each([
  [{ database: WHOLE.database }, ['--redis', '--blobs']],
  [{ blobs: WHOLE.blobs }, ['--database', '--redis']],
  [{ ...WHOLE, redis: undefined }, ['--redis']],
  [{ database: '', redis: '', blobs: '' }, ['--database', '--redis', '--blobs']],
])('half a cluster is told what is missing: %j', (options, missing) => {
  expect(refusalOf(options).match(/--\w+/g)).toEqual(missing);
});

test.each([
  [{ database: 'mysql://ada:sesame@db/rooms' }, '--database takes postgres://'],
  [{ database: 'host=db password=sesame' }, '--database takes postgres://'],
  [{ database: 'postgres://ada:sesame/1@db/rooms' }, '%2F'],
  [{ database: 'postgres://ada:12/sesame@db/rooms' }, '%2F'],
  [{ redis: 'redis://:open@sesame#1@cache' }, '%23'],
  [{ redis: 'redis://:sesame%@cache' }, '%25'],
  [{ blobs: 'https://key:sesame@s3.example.org/rooms' }, '--blobs takes s3://'],
  [{ blobs: 's3:/key:sesame@rooms' }, '--blobs takes s3://'],
  [{ blobs: 's3://key:sesame@localhost:9000/rooms' }, '?endpoint='],
  [{ blobs: 's3://key:sesame@rooms' }, 'AWS_REGION'],
  [{ blobs: 's3://key:sesame@rooms?endpoint=localhost:9000' }, 'https://'],
  [{ blobs: 's3://rooms?region=eu-west-1&secret=sesame' }, 'only endpoint and region'],
  [{ blobs: 's3://rooms?region=eu-west-1' }, 'AWS_ACCESS_KEY_ID'],
])('%j is refused with a remedy, and without its password', (options, remedy) => {
  const refusal = refusalOf({ ...WHOLE, ...options });
  expect(refusal).toContain(remedy);
  expect(refusal).not.toContain('sesame');
});

test.each([
  ['s3://rooms?region=eu-west-1', KEYS, { url: 'https://rooms.s3.eu-west-1.amazonaws.com/', prefix: '' }],
  [
    's3://a.b/c/d/',
    { ...KEYS, AWS_REGION: 'us-west-2' },
    { url: 'https://s3.us-west-2.amazonaws.com/a.b/', prefix: 'c/d/' },
  ],
  [
    's3://rooms/c',
    { ...KEYS, AWS_ENDPOINT_URL: 'http://store:9000' },
    { url: 'http://store:9000/rooms/', region: 'us-east-1' },
  ],
  [
    's3://id:a%2Fb@rooms?endpoint=https://store/s3',
    KEYS,
    { url: 'https://store/s3/rooms/', credentials: { secretAccessKey: 'a/b' } },
  ],
])('%s names its bucket', (blobs, variables, bucket) => {
  expect(clusterSettings({ ...WHOLE, blobs }, variables).blobs).toMatchObject(bucket);
});
