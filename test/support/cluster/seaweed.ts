import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseBucket } from '../../../server/blobs/bucket.ts';
import { createS3Client } from '../../../server/blobs/s3-client.ts';
import { Daemon, freePort, LOOPBACK, scratchDirectory } from '../daemon.ts';
import { PASSWORD } from './password.ts';

/** An S3 server with one bucket, which answers only to signed requests. */
export async function startSeaweed() {
  const cwd = scratchDirectory('seaweed');
  const ports = {};
  for (const part of ['master', 'volume', 'filer', 's3']) {
    ports[`${part}.port`] = await freePort();
    ports[`${part}.port.grpc`] = await freePort();
  }
  const credentials = [{ accessKey: 'ballroom', secretKey: PASSWORD }];
  const identities = [{ name: 'ballroom', credentials, actions: ['Admin', 'Read', 'List', 'Write'] }];
  writeFileSync(join(cwd, 's3.json'), JSON.stringify({ identities }));
  const flags = {
    ...ports,
    ip: LOOPBACK,
    'ip.bind': LOOPBACK,
    dir: cwd,
    'master.telemetry': false,
    'master.peers': 'none',
    'master.volumeSizeLimitMB': 1000,
    'volume.max': 20,
    'filer.localSocket': join(cwd, 'filer.sock'),
    s3: true,
    's3.config': 's3.json',
    's3.localSocket': join(cwd, 's3.sock'),
    's3.port.iceberg': 0,
  };
  const urlOf = (prefix: string) =>
    `s3://ballroom:${encodeURIComponent(PASSWORD)}@rooms/${prefix}?endpoint=http://${LOOPBACK}:${ports['s3.port']}`;
  const send = createS3Client(parseBucket(new URL(urlOf('')), {}));
  async function probe(): Promise<void> {
    if ((await send('HEAD', '')).status === 404) await send('PUT', '');
    await send('PUT', 'ready', { body: new Uint8Array(4096), headers: {} });
  }
  const command = ['weed', 'server', ...Object.entries(flags).map(([name, value]) => `-${name}=${value}`)];
  const daemon = await new Daemon(command, probe, { cwd, env: { HOME: cwd, TMPDIR: cwd } }).start();
  return {
    daemon,
    /** For `--blobs`. */
    urlOf,
    async stop(): Promise<void> {
      await daemon.stop('SIGKILL');
      rmSync(cwd, { recursive: true, force: true });
    },
  };
}
