// Installs Chromium for the browser tests, unless the machine has it.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { findChromium } from './browser.ts';

const isRoot = process.getuid?.() === 0;
const isDebian =
  existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));

if (!findChromium()) {
  console.error('Installing Chromium for the browser tests…');
  execSync(
    isRoot && isDebian
      ? 'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium-headless-shell'
      : `playwright-core install --no-shell ${isRoot ? '--with-deps' : ''} chromium`,
    { stdio: 'inherit' },
  );
}
