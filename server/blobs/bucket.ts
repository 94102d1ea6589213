import { BallroomError } from '#shared/protocol/errors';
import { type Credentials, renewableCredentials } from './credentials.ts';

export interface Bucket {
  /** Ends in a slash. */
  url: string;
  /** Empty, or ends in a slash. */
  prefix: string;
  region: string;
  credentials: Credentials;
}

function refuse(message: string): never {
  throw new BallroomError('invalid', `--blobs ${message}.`);
}

function urlOf(name: string, endpoint: string | undefined, region: string | undefined): string {
  if (endpoint) {
    const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
    if (!url?.protocol.startsWith('http') || url.username || url.password) {
      refuse('needs an endpoint such as https://s3.example.org, without keys in it');
    }
    return `${url.origin}${url.pathname.replace(/\/?$/, '/')}${name}/`;
  }
  if (!region) refuse('needs ?region= or AWS_REGION for Amazon S3, or ?endpoint= for another service');
  // Amazon's certificate covers one label before its own name.
  const host = `s3.${region}.amazonaws.com`;
  return name.includes('.') ? `https://${host}/${name}/` : `https://${name}.${host}/`;
}

function credentialsOf(
  { username, password }: URL,
  variables: NodeJS.ProcessEnv,
  region: string,
): Credentials {
  if (username && password) {
    return { accessKeyId: decodeURIComponent(username), secretAccessKey: decodeURIComponent(password) };
  }
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = variables;
  const renewable = username || accessKeyId ? undefined : renewableCredentials(variables, region);
  if (renewable) return renewable;
  if (username || !accessKeyId || !secretAccessKey) {
    refuse('needs keys: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or give s3://KEY:SECRET@BUCKET');
  }
  return { accessKeyId, secretAccessKey, sessionToken: variables.AWS_SESSION_TOKEN };
}

/** Reads `s3://KEY:SECRET@BUCKET/PREFIX?endpoint=…&region=…`. What it leaves out comes from Amazon's variables. */
export function parseBucket(address: URL, variables: NodeJS.ProcessEnv): Bucket {
  const { host, pathname, searchParams } = address;
  if (!/^[\w.-]+$/.test(host))
    refuse("needs a bucket's name after s3://. A server's address goes in ?endpoint=");
  if (!/^[\w./-]*$/.test(pathname)) refuse('takes letters, digits, and . _ - / in its prefix');
  if ([...searchParams.keys()].some((name) => name !== 'endpoint' && name !== 'region')) {
    refuse('takes only endpoint and region after the ?');
  }
  const endpoint =
    searchParams.get('endpoint') || variables.AWS_ENDPOINT_URL_S3 || variables.AWS_ENDPOINT_URL;
  const region = searchParams.get('region') || variables.AWS_REGION || variables.AWS_DEFAULT_REGION;
  const signedFor = region || 'us-east-1';
  return {
    url: urlOf(host, endpoint, region),
    prefix: `${pathname}/`.replace(/\/+/g, '/').slice(1),
    region: signedFor,
    credentials: credentialsOf(address, variables, signedFor),
  };
}
