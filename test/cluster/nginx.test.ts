import { onTestFinished, test } from 'vitest';
import { freePort } from '../support/daemon.ts';
import { startNginx } from '../support/nginx.ts';
import { useRoomThrough } from '../support/proxied-room.ts';
import { serverForTest } from '../support/server.ts';

test.each(['/', '/lab/ballroom/'])(
  'one server works behind nginx as the docs set it up, at %s',
  async (subPath) => {
    const port = await freePort();
    const server = await serverForTest({ publicUrl: `http://127.0.0.1:${port}${subPath}` });
    const nginx = await startNginx({ nodes: [server.port], subPath, port });
    onTestFinished(() => nginx.stop());

    await useRoomThrough(server, nginx.url);
  },
);
