import { execFileSync } from 'node:child_process';

/** What ffprobe says of a movie's one stream, having decoded all of it. */
export function probeMovie(path: string) {
  const words = '-v error -count_frames -show_streams -of json'.split(' ');
  const [stream] = JSON.parse(execFileSync('ffprobe', [...words, path], { encoding: 'utf8' })).streams;
  const { codec_name: codec, pix_fmt: colours, width, height } = stream;
  return {
    codec,
    colours,
    width,
    height,
    frames: Number(stream.nb_read_frames),
    seconds: Number(stream.duration),
  };
}

/** For each frame, where its red pixels are on average, from 0 at the left to 1, or NaN if it has none. */
export function redPlaces(path: string): number[] {
  const [width, height] = [160, 90];
  const words = `-v error -s ${width}x${height} -f rawvideo -pix_fmt rgb24 -`.split(' ');
  const pixels = execFileSync('ffmpeg', ['-i', path, ...words], { maxBuffer: 2 ** 26 });
  return Array.from({ length: pixels.length / (3 * width * height) }, (_, frame) => {
    let [sum, count] = [0, 0];
    for (let pixel = 0; pixel < width * height; pixel++) {
      const at = 3 * (frame * width * height + pixel);
      const isLegend = pixel % width > 0.8 * width && pixel < (width * height) / 3;
      if (isLegend || pixels[at] < pixels[at + 1] + 60) continue;
      sum += pixel % width;
      count++;
    }
    return sum / count / width;
  });
}

/** An oxygen, which is red, passes between two carbons in five frames. */
export const PASSING_ATOM = [-6, -3, 0, 3, 6].map((x) => `3\n\nC -12 0 0\nC 12 0 0\nO ${x} 3 0\n`).join('');

export function isSteady(places: number[]): boolean {
  const steps = places.slice(1).map((place, at) => place - places[at]);
  return steps.every((step) => step > 0.03) || steps.every((step) => step < -0.03);
}
