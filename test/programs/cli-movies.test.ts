import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { uploadFiles } from '#shared/sync/upload';
import { isSteady, PASSING_ATOM, probeMovie, redPlaces } from '../support/movies.ts';
import { put } from '../support/records.ts';
import { joinRoom, serverForTest, temporaryDirectory } from '../support/server.ts';
import { ballroom } from '../support/ways.ts';

function desk() {
  const cwd = temporaryDirectory();
  writeFileSync(join(cwd, 'run.xyz'), PASSING_ATOM);
  const render = (words: string, env = {}) =>
    ballroom(['render', '--size', '480x270', ...words.split(' ')], { cwd, env });
  return { cwd, render, movie: join(cwd, 'out.mp4') };
}

it('renders each frame of a trajectory once, as a movie that any player takes', async () => {
  const { render, movie } = desk();
  expect(await render('run.xyz -o out.mp4').ended).toMatchObject({ code: 0, stdout: 'out.mp4\n' });

  expect(probeMovie(movie)).toMatchObject({
    codec: 'h264',
    colours: 'yuv420p',
    width: 480,
    height: 270,
    frames: 5,
  });
  expect(isSteady(redPlaces(movie))).toBe(true);
});

it('renders a full turn, with the data in every picture', async () => {
  const { render, movie } = desk();
  await render('run.xyz -o out.mp4 --movie turn --fps 1').ended;
  const places = redPlaces(movie);

  expect(probeMovie(movie)).toMatchObject({ frames: 8, seconds: 8 });
  expect(places.every(Number.isFinite)).toBe(true);
  expect(Math.sign(places[4] - 0.5)).toBe(-Math.sign(places[0] - 0.5));
});

it("renders a room's tour, and holds each view for as long as its caption takes", async () => {
  const { links } = await (await serverForTest()).createRoom();
  const editor = await joinRoom(links.edit);
  await uploadFiles(editor, [new File([PASSING_ATOM], 'run.xyz')]);
  const view = { name: 'View', camera: { ...DEFAULT_CAMERA, focalLength: 30 }, styles: {} };
  await editor.edit([
    put('views', 'a', { ...view, order: 2, frame: 4, caption: '' }),
    put('views', 'b', { ...view, order: 1, frame: 0, caption: '<b> & '.repeat(10) }),
  ]);
  const { render, movie } = desk();
  await render(`${links.view} -o out.mp4 --movie tour --fps 2`).ended;

  expect(probeMovie(movie).seconds).toBe(7 + 1.5 + 4);
  expect(redPlaces(movie).map((place) => place > 0.4)).toEqual([
    ...Array(14).fill(false),
    ...Array(11).fill(true),
  ]);
});

it('says what to do without ffmpeg, refuses what cannot be made, and leaves nothing when cancelled', async () => {
  const { cwd, render } = desk();
  const refusals = [
    [render('run.xyz -o out.mp4', { PATH: cwd }), /ffmpeg.*Install it/],
    [render('run.xyz -o out.mp4 --size 321x180'), /even number/],
    [render('run.xyz -o out.mp4 --movie tour'), /no saved views/],
  ] as const;
  for (const [{ ended }, stderr] of refusals)
    expect(await ended).toMatchObject({ code: 1, stderr: expect.stringMatching(stderr) });

  const long = render('run.xyz -o out.mp4 --movie turn --fps 120 --size 1280x720');
  await expect.poll(() => readdirSync(cwd), { timeout: 20_000 }).toContain('out.mp4.partial');
  long.child.kill('SIGINT');
  expect((await long.ended).stderr).toMatch(/Cancelled\.\n$/);
  expect(readdirSync(cwd)).toEqual(['run.xyz']);
});
