import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { PictureSize } from '#shared/picture/options';

/** H.264 with the colours that every player expects, and its index first, so that it plays while it downloads. */
const ENCODING = [
  '-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc bt709',
  '-c:v h264 -crf 18 -movflags +faststart -f mp4',
].flatMap((words) => words.split(' '));

/** Call it before the long work. */
export function checkFfmpeg(): void {
  if (!spawnSync('ffmpeg', ['-version']).error) return;
  throw new Error(
    'A movie takes ffmpeg, which is not on the PATH. Install it (apt, brew, winget and conda all have "ffmpeg"), or save the movie from the page.',
  );
}

/** Writes pictures of RGBA as an MP4 file. */
export async function encodeMovie(
  pictures: AsyncIterable<Uint8Array>,
  { width, height, fps }: PictureSize & { fps: number },
  path: string,
): Promise<void> {
  const input = `-y -v error -f rawvideo -pix_fmt rgba -s ${width}x${height} -r ${fps} -i -`.split(' ');
  // The prefix keeps a name with a dash or a colon from being read as an option or a protocol.
  const ffmpeg = spawn('ffmpeg', [...input, ...ENCODING, `file:${path}`], {
    stdio: ['pipe', 'ignore', 'pipe'],
  });
  const ending = Promise.all([text(ffmpeg.stderr), once(ffmpeg, 'close')]);
  const failure = await pipeline(pictures, ffmpeg.stdin).catch((error: NodeJS.ErrnoException) => error);
  // A write that fails because ffmpeg has ended tells less than ffmpeg does.
  const isOurs = failure && !failure.syscall && !failure.code?.startsWith('ERR_STREAM');
  if (isOurs) ffmpeg.kill('SIGKILL');
  const [complaint, [status]] = await ending;
  if (isOurs) throw failure;
  if (status !== 0) throw new Error(`ffmpeg could not write the movie: ${complaint.trim().split('\n')[0]}`);
}
