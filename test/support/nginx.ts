import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { accepts, Daemon, freePort, LOOPBACK, scratchDirectory } from './daemon.ts';

export interface Nginx {
  /** Ends in a slash. */
  url: string;
  pid: number;
  /** The requests so far, each with the port of the node that answered. */
  requests(): { method: string; path: string; status: number; node: number }[];
  stop(): Promise<void>;
}

/** Runs docs/nginx.conf in front of nodes on these ports. Only its addresses are changed. */
export async function startNginx({
  nodes,
  subPath = '/',
  port,
}: {
  nodes: number[];
  subPath?: string;
  port?: number;
}): Promise<Nginx> {
  port ??= await freePort();
  const directory = scratchDirectory('nginx');
  const site = readFileSync(new URL('../../docs/nginx.conf', import.meta.url), 'utf8')
    .replace(/server 127\.0\.0\.1:7420(.*)/, (_, rest) =>
      nodes.map((node) => `server ${LOOPBACK}:${node}${rest}`).join('\n'),
    )
    .replace('listen 80;', `listen ${LOOPBACK}:${port};`)
    .replace('location / ', `location ${subPath} `);
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${name};`,
  );
  const log = "log_format short '$request_method $uri $status $upstream_addr'; access_log access.log short;";
  const main = `daemon off; pid nginx.pid; error_log stderr; ${process.getuid() === 0 ? 'user root;' : ''}
    worker_rlimit_nofile 8192; events { worker_connections 8192; }
    http { ${paths.join(' ')} ${log}\n${site} }`;
  writeFileSync(join(directory, 'nginx.conf'), main);
  const daemon = new Daemon(['nginx', '-e', 'stderr', '-p', directory, '-c', 'nginx.conf'], () =>
    accepts(port),
  );
  await daemon.start();
  return {
    url: `http://${LOOPBACK}:${port}${subPath}`,
    pid: daemon.pid,
    requests: () =>
      [...readFileSync(join(directory, 'access.log'), 'utf8').matchAll(/^(\S+) (\S+) (\d+) .*:(\d+)$/gm)].map(
        ([, method, path, status, node]) => ({ method, path, status: Number(status), node: Number(node) }),
      ),
    async stop() {
      await daemon.stop();
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
