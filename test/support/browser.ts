import { spawnSync } from 'node:child_process';
import { type Browser, chromium } from 'playwright-core';

/** A name for loopback that browsers treat as an insecure origin, as they do a classroom's LAN address. */
export const LAN_HOST = 'lan.test';

/** The headless shell is the same engine without the windows, and opens pages in a third of the time. */
function findChromium(): string {
  const [found] = spawnSync('which', ['chromium-headless-shell', 'chromium'], {
    encoding: 'utf8',
  }).stdout.split('\n');
  if (!found) throw new Error('Browser tests need Chromium. Put it on the PATH, or name it in CHROMIUM.');
  return found;
}

/** Starts the Chromium named by `CHROMIUM`, or the one on the PATH. */
export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? findChromium(),
    args: [
      '--use-angle=swiftshader',
      '--enable-unsafe-swiftshader',
      // As Chromium does by itself without a GPU. Otherwise the flags above put the whole page through SwiftShader.
      '--disable-gpu-compositing',
      '--disable-quic',
      `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost`,
    ],
  });
}
