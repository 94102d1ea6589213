/** Reads a file into columns, and gives each frame's coordinates, by axis or interleaved. */
export type Read = (path: string) => Promise<ArrayLike<number>[][]>;

// One reading in a process of its own, as a user's is, so that its peak memory can be told.
const [module, path] = process.argv.slice(2);
const { read }: { read: Read } = await import(module);
const start = performance.now();
const frames = await read(path);
const milliseconds = performance.now() - start;
const megabytes = process.resourceUsage().maxRSS / 1000;
let values = 0;
let sum = 0;
for (const coordinates of frames.flat()) {
  values += coordinates.length;
  for (let index = 0; index < coordinates.length; index++) sum += coordinates[index];
}
console.log(JSON.stringify({ milliseconds, megabytes, balls: values / 3, sum }));
