import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { onTestFinished } from 'vitest';

const SUB_PATH = '/user/someone/proxy/7420/';

/** Passes on what is under its sub-path, without that path, as a notebook's proxy does. */
export async function startStrippingProxy(port: number): Promise<string> {
  const strip = (url: string) => (url.startsWith(SUB_PATH) ? url.slice(SUB_PATH.length - 1) : '/outside');
  const proxy = createServer((asked, answer) => {
    const { method, headers } = asked;
    const passed = request({ host: '127.0.0.1', port, method, headers, path: strip(asked.url) }, (got) =>
      got.pipe(answer.writeHead(got.statusCode, got.headers)),
    );
    asked.pipe(passed);
  }).on('upgrade', (asked, near) => {
    const far = connect(port, '127.0.0.1');
    const headers = Object.entries(asked.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${strip(asked.url)} HTTP/1.1\r\n${headers.join('')}\r\n`);
    near
      .on('error', () => {})
      .pipe(far.on('error', () => {}))
      .pipe(near);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}${SUB_PATH}`;
}
