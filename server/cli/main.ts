#!/usr/bin/env node
// Each command is loaded only when it runs, which keeps the start quick.
import { createRequire } from 'node:module';
import { type Command, InvalidArgumentError, Option } from 'commander';

import { isLink } from './input/sources.ts';
import { withTableOptions } from './input/table-options.ts';
import { say } from './output/terminal.ts';
import { CommandWithVariables } from './variables.ts';

const program = new CommandWithVariables();

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError('Give a number up to 65535, or 0 for any free port.');
}

function parsePositive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a number above 0.');
}

function parseFrame(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, with the first frame as 0.');
}

function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',')];
}

function withData(command: Command): Command {
  return command.option('--data <directory>', 'where rooms are stored');
}

function withServer(command: Command): Command {
  return withData(command)
    .option('--port <number>', 'the port to listen on; 0 is any free one', parsePort)
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--lan', 'let others on this network in, and print a QR code for phones')
    .option('--public-url <url>', 'the address at which others reach this server, as behind a proxy')
    .option('--allow-origin <origin>', 'a site whose pages may use the API; may be repeated', collect)
    .option('--json', 'print one line of JSON when ready');
}

/** Options given before the command's name count too. */
function optionsOf<Options>(command: Command): Options {
  return { ...program.opts(), ...command.opts() } as Options;
}

function required(link = process.env.BALLROOM_LINK): string {
  if (link) return link;
  throw new Error("Give a room's link, in quotes, or set BALLROOM_LINK.");
}

function filesOrLink(inputs: string[]): string[] {
  if (inputs.length > 1 && inputs.some(isLink)) throw new Error('Give either files or one link.');
  return inputs.length > 0 ? inputs : [required()];
}

program
  .name('ballroom')
  .version(createRequire(import.meta.url)('ballroom/package.json').version)
  .helpCommand(true)
  .enablePositionalOptions()
  .showSuggestionAfterError(false)
  .configureOutput({
    // A mistyped option is quoted with its value, which may be an address with a password.
    outputError: (text) =>
      say(`ballroom: ${text.replace(/^error: |(?<=:\/\/).*@/g, '').trim()} (see --help)`),
  });

withTableOptions(withServer(program))
  .description('Open files in a room and print its links. With no file, open the home page and the demos.')
  .argument('[file...]', 'files of balls, or an exported ROOM.ballroom or ROOM.html')
  .option('--new', 'make a new room even if these files have one')
  .option('--no-open', 'do not open a browser')
  .option('--attached', 'stop when standard input ends, as it does with the program that started this')
  .action(async (paths, options) => (await import('./commands/open.ts')).open(paths, options));

withTableOptions(program.command('info'))
  .description('print what Ballroom reads from a file')
  .argument('<file...>', 'a file, or a trajectory and its topology; - reads standard input')
  .option('--topology <file>', 'the structure that names the atoms of a DCD, XTC, TRR or NPY')
  .option('--json', 'print one line of JSON')
  .action(async (paths, options) => (await import('./commands/info.ts')).info(paths, options));

withTableOptions(program.command('render'))
  .description('draw files or a room as a picture or a movie')
  .argument('[file-or-link...]')
  .requiredOption('-o, --output <file>', 'OUT.png, OUT.svg or OUT.mp4')
  .option('--size <size>', 'in pixels', '1280x720')
  .option('--view <name>', "one of the room's saved views")
  .option('--frames <a:b>', 'the frames from A to B, counted from 0, as numbered pictures or the movie')
  .addOption(
    new Option('--movie <kind>', 'what an MP4 shows (default: the frames, or else a turn)').choices([
      'frames',
      'turn',
      'tour',
    ]),
  )
  .option('--fps <number>', "a movie's pictures a second", parsePositive)
  .addOption(new Option('--up <axis>', 'the axis that points up').choices(['z', 'y', '-y']).conflicts('view'))
  .option('--transparent', 'leave the background out')
  .option('--dark', 'draw on a dark background')
  .action(async (inputs, options) =>
    (await import('./commands/render.ts')).render(filesOrLink(inputs), options),
  );

withTableOptions(program.command('select'))
  .description('print the balls that match a query, as CSV')
  .argument('[file-or-link...]')
  .requiredOption('--where <query>', 'such as "protein and within 4 of resname HEM" or "z > 5"')
  .option(
    '--frame <number>',
    'counted from 0 (default: the first, or the one that the room shows)',
    parseFrame,
  )
  .option('--layer <name>', 'ask only this layer')
  .option('--count', 'print their number alone')
  .action(async (inputs, options) =>
    (await import('./commands/select.ts')).select(filesOrLink(inputs), options),
  );

withTableOptions(program.command('measure'))
  .description('print a distance, angle or dihedral in every frame, as CSV')
  .argument('[file-or-link...]')
  .requiredOption(
    '--at <query>',
    'the centre of these balls; give two, three or four',
    (query: string, earlier: string[] = []) => [...earlier, query],
  )
  .option('--frames <a:b>', 'only the frames from A to B, counted from 0')
  .option('--layer <name>', 'measure in this layer')
  .action(async (inputs, options) =>
    (await import('./commands/measure.ts')).measure(filesOrLink(inputs), options),
  );

withTableOptions(program.command('push'))
  .description('add or replace a layer in a running room')
  .usage('[options] <file...> [link]')
  .argument('<file...>', "files, or - for standard input, and then the room's edit link")
  .option('--watch', 'follow the file as it grows')
  .option('--name <name>', "the layer's name (default: the file's)")
  .option('--json', 'print one line of JSON for each layer')
  .action(async (words: string[], options) => {
    const link = isLink(words.at(-1) ?? '') ? words.pop() : undefined;
    await (await import('./commands/push.ts')).push(words, required(link), options);
  });

withTableOptions(program.command('export'))
  .description('write files or a room as one file, which Ballroom opens again')
  .argument('[file-or-link...]')
  .requiredOption('-o, --output <file>', 'ROOM.html, which any browser opens, or the whole ROOM.ballroom')
  .option('--max-mb <number>', 'thin the data of an HTML file to this size (default: 50)', parsePositive)
  .addOption(new Option('--thin <what>', 'what a trajectory gives up first').choices(['frames', 'balls']))
  .action(async (inputs, options) =>
    (await import('./commands/export.ts')).exportRoom(filesOrLink(inputs), options),
  );

withData(program.command('rooms'))
  .description('list rooms, with their links and sizes on disk')
  .option('--delete <name>', 'delete the room with this name or id')
  .option('--json', 'print one line of JSON')
  .action(async (_options, command) => (await import('./commands/rooms.ts')).rooms(optionsOf(command)));

withServer(program.command('serve'))
  .description('run a lasting server, on one node or many')
  .option('--database <url>', 'postgres://…, for several nodes')
  .option('--redis <url>', 'redis://…, for several nodes')
  .option('--blobs <url>', 's3://… or a shared directory, for several nodes')
  .option('--max-room-gb <number>', 'the most that one room may store', parsePositive)
  .option('--max-connections <number>', 'the most sockets on this node', parsePositive)
  .addOption(
    new Option('--log-level <level>').choices(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  )
  .action(async (_options, command) => (await import('./commands/serve.ts')).serve(optionsOf(command)));

// A reader such as `head` that has seen enough is no failure.
process.stdout.on('error', (error) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  say(`ballroom: ${(error as Error).message}`);
  process.exit(1);
}
