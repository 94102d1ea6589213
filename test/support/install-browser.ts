// Installs Chromium for the browser tests, unless the machine has it, and on Debian the other programs that they run.
import { execSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { findChromium } from './browser.ts';

const isRoot = process.getuid?.() === 0;
const isDebian =
  existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));

const programs = ['curl', 'ffmpeg'].filter((program) => spawnSync(program).error);
const needsChromium = !findChromium();

if (isRoot && isDebian) {
  const packages = [...programs, ...(needsChromium ? ['chromium-headless-shell'] : [])].join(' ');
  if (packages) {
    console.error(`Installing ${packages} for the tests…`);
    execSync(`apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq ${packages}`, {
      stdio: 'inherit',
    });
  }
} else {
  if (programs.length > 0) {
    console.error(`The tests need ${programs.join(' and ')} on the PATH.`);
    process.exit(1);
  }
  if (needsChromium) {
    console.error('Installing Chromium for the browser tests…');
    execSync(`playwright-core install --no-shell ${isRoot ? '--with-deps' : ''} chromium`, {
      stdio: 'inherit',
    });
  }
}
