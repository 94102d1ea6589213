// What this machine lacks is played by stand-ins.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { promisify } from 'node:util';
import { pino } from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openRedisBus } from '../../server/bus/redis.ts';
import { builtPath } from '../../server/dist.ts';
import { lanAddress } from '../../server/http/lan-address.ts';
import { createOriginCheck } from '../../server/socket/origins.ts';
import { temporaryDirectory } from '../support/server.ts';
import { startServerProcess } from '../support/server-process.ts';

vi.mock('node:os', { spy: true });

/** Runs the command line after some code that changes what it finds. */
function ballroomAfter(code: string, ...words: string[]) {
  const preload = ['--import', `data:text/javascript,${encodeURIComponent(code)}`];
  return promisify(execFile)(process.execPath, [...preload, builtPath('server/cli/main.js'), ...words]);
}

test("a change of the machine's name hides no running server, and the server answers to both names", async () => {
  const data = temporaryDirectory();
  await startServerProcess(data);
  const path = join(data, 'owner.json');
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), machine: 'before.local' }));
  expect((await ballroomAfter('', 'rooms', '--json', '--data', data)).stdout.trim()).toBe('[]');

  vi.mocked(hostname).mockReturnValue('Before.local');
  const check = createOriginCheck([]);
  vi.mocked(hostname).mockReturnValue('after.example.edu');
  const hosts = ['before.local', 'after.example.edu', 'after.local', 'other.local'];
  expect(hosts.filter((host) => check({ host }))).toEqual(['other.local']);
});

test.each([
  ['VMware', { 'VMware Network Adapter VMnet1': '192.168.40.1', 'Wi-Fi': '10.1.2.3' }, '10.1.2.3'],
  ['VirtualBox', { 'Ethernet 2': '192.168.56.7 0a:00:27:00:00:0c', WLAN: '10.1.2.3' }, '10.1.2.3'],
  ['a VPN and Parallels', { utun3: '100.64.0.9', bridge100: '10.211.55.2', en0: '10.1.2.3' }, '10.1.2.3'],
  ["Hyper-V's switches", { 'vEthernet (WSL)': '172.20.0.1', 'vEthernet (Office)': '10.1.2.3' }, '10.1.2.3'],
  ['being a VMware guest', { ens33: '10.1.2.3 00:50:56:8a:00:01' }, '10.1.2.3'],
  ['no network', { docker0: '172.17.0.1', eth0: '169.254.3.3' }, undefined],
])('--lan finds the real network in spite of %s', (_, adapters, expected) => {
  const described = Object.entries(adapters).map(([name, text]) => {
    const [address, mac = '3c:22:fb:00:00:01'] = text.split(' ');
    return [name, [{ address, mac, family: 'IPv4', internal: false }]];
  });
  expect(lanAddress(Object.fromEntries(described))).toBe(expected);
});

test('Windows on ARM, for which libsql has no binary, is told what to install', async () => {
  const pretend = `
    import Module from 'node:module';
    const { require } = Module.prototype;
    Module.prototype.require = function (name) {
      if (name === 'libsql') Object.defineProperties(process, { platform: { value: 'win32' }, arch: { value: 'arm64' } });
      return require.call(this, name);
    };`;
  await expect(
    ballroomAfter(pretend, 'serve', '--port', '0', '--data', temporaryDirectory()),
  ).rejects.toMatchObject({
    stderr: expect.stringMatching(/^ballroom: .*win32 on arm64\. Install the x64 build of Node.*\n$/),
  });
});

test('rediss:// names its host in the handshake', async () => {
  const names = new Set<string>();
  const server = createServer({
    SNICallback(name, done) {
      names.add(name);
      done(new Error('No certificate'));
    },
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, 'localhost'), 'listening');

  const opening = openRedisBus(`rediss://localhost:${server.address().port}`, pino({ level: 'silent' }));
  await expect(opening).rejects.toThrow();
  expect([...names]).toEqual(['localhost']);
});
