import { execFileSync } from 'node:child_process';
import { type Browser, chromium } from 'playwright-core';

/** A name for loopback that browsers treat as an insecure origin, as they do a classroom's LAN address. */
export const LAN_HOST = 'lan.test';

/** Starts the Chromium named by `CHROMIUM`, or the one on the PATH. */
export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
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
