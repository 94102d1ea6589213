import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

/** A name for loopback that browsers treat as an insecure origin, as they do a classroom's LAN address. */
export const LAN_HOST = 'lan.test';

/** The headless shell is the same engine without the windows, and opens pages in a third of the time. */
const NAMES = ['chromium-headless-shell', 'chromium', 'google-chrome'];

/** The Chromium named by `CHROMIUM`, or else one on the PATH, or else Playwright's own. */
export function findChromium(): string | undefined {
  const onPath = NAMES.flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  return process.env.CHROMIUM ?? [...onPath, chromium.executablePath()].find(existsSync);
}

export function launchBrowser(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath)
    throw new Error('There is no Chromium. `npm test` installs one, and CHROMIUM names one.');
  return chromium.launch({
    executablePath,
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
