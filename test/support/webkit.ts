import { onTestFinished } from 'vitest';
import { accepts, Daemon, freePort, LOOPBACK, scratchDirectory } from './daemon.ts';

/** WebKitGTK, the engine of Safari, driven over W3C WebDriver until the test ends. It needs an X display. */
export async function openWebKit() {
  const port = await freePort();
  const { DISPLAY, XAUTHORITY } = process.env;
  const driver = new Daemon(
    ['WebKitWebDriver', `--host=${LOOPBACK}`, `--port=${port}`],
    () => accepts(port),
    {
      env: { DISPLAY, XAUTHORITY, HOME: scratchDirectory('webkit') },
    },
  );
  await driver.start();
  onTestFinished(async () => void (await driver.stop()));

  async function send(method: string, path: string, body?: object) {
    const response = await fetch(`http://${LOOPBACK}:${port}/${path}`, {
      method,
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  const { sessionId } = await send('POST', 'session', {
    capabilities: { alwaysMatch: { timeouts: { implicit: 40_000 } } },
  });
  onTestFinished(() => send('DELETE', `session/${sessionId}`));
  const post = (path: string, body = {}) => send('POST', `session/${sessionId}/${path}`, body);
  await post('window/rect', { width: 1000, height: 700 });

  /** Waits for the element. */
  const find = async (value: string, using = 'css selector'): Promise<string> =>
    Object.values<string>(await post('element', { using, value }))[0];
  return {
    find,
    goto: (url: string) => post('url', { url }),
    press: async (button: string) => post(`element/${await find(`//button[.='${button}']`, 'xpath')}/click`),
    evaluate: (work: (...values) => unknown, ...args) =>
      post('execute/sync', { script: `return (${work})(...arguments)`, args }),
    mouse: (...actions: object[]) =>
      post('actions', { actions: [{ type: 'pointer', id: 'mouse', actions }] }),
    screenshot: async () => Buffer.from(await send('GET', `session/${sessionId}/screenshot`), 'base64'),
  };
}
