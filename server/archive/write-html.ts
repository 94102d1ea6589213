import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { escapeText } from '#shared/picture/markup';
import { FILE_MEGABYTES, type Thinning } from '#shared/protocol/room-file';
import { visibleDocument } from '#shared/room/answers';
import type { RoomDocument } from '#shared/room/document';
import { builtPath } from '../dist.ts';
import type { FitHost, FitInput, FittedRoom } from './fit-room.ts';
import { entriesOf, packIndex, type ReadPacked } from './write-archive.ts';

/** Unpacks the page's script and runs it. As a module it waits until the whole file has been read. */
const LOADER = `
const packed = Uint8Array.from(atob(document.getElementById('page.js').text), (sign) => sign.charCodeAt(0));
const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
document.head.append(Object.assign(document.createElement('script'), { text: await new Response(stream).text() }));
`;
const END =
  '</head>\n<body><noscript>Open this file in a web browser, with JavaScript on.</noscript></body>\n</html>\n';
/** Holds a title and what the file says of its thinning. */
const HEAD_BYTES = 20_000;

/** Base64 has no sign that means anything to HTML, so users' text cannot leave its element. */
function entryElement(name: string, packed: Buffer): string {
  return `<script type="application/gzip" id="${name}">${packed.toString('base64')}</script>\n`;
}

async function readPage(): Promise<string> {
  const [script, style, licences] = await Promise.all(
    ['page.js', 'page.css', 'licences.md'].map((name) => readFile(builtPath(`single-file/${name}`), 'utf8')),
  );
  const allowed = [LOADER, script].map(
    (code) => `'sha256-${createHash('sha256').update(code).digest('base64')}'`,
  );
  const policy = `default-src 'none'; script-src ${allowed.join(' ')}; style-src 'unsafe-inline'; img-src blob: data:; worker-src blob:`;
  return `<meta http-equiv="content-security-policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
<meta name="color-scheme" content="light dark">
<style>${style}</style>
<script type="module">${LOADER}</script>
${entryElement('licences.md', await promisify(gzip)(licences))}${entryElement('page.js', await promisify(gzip)(script, { level: 9 }))}`;
}

let page: Promise<string> | undefined;

export interface HtmlSource extends Omit<FitHost, 'sizeOf'> {
  readPacked: ReadPacked;
  /** Runs `fitRoom`, which may take long, where the caller wants it run. */
  runFitting(input: FitInput, host: FitHost): Promise<FittedRoom>;
}

/** A room as one HTML file: the page, and then the entries of an exported room, a line each. */
export async function htmlOf(
  room: RoomDocument,
  { readBlob, writeBlob, readPacked, runFitting }: HtmlSource,
  { maxMb = FILE_MEGABYTES, thin }: Thinning,
): Promise<{ bytes: AsyncIterable<Buffer>; thinned: string }> {
  page ??= readPage();
  const head = await page;
  const sizeInFile = (packed: Buffer): number => (packed.length * 4) / 3 + 100;
  const space = maxMb * 1e6 - HEAD_BYTES - head.length - sizeInFile(await packIndex(room));
  const { document, thinned } = await runFitting(
    // Which balls a sample keeps must tell nothing of an answer.
    { document: visibleDocument(room), bytes: space, thin },
    { readBlob, writeBlob, sizeOf: async (hash) => sizeInFile(await readPacked(hash)) },
  );
  const entries = await entriesOf(document, readPacked);

  async function* bytes(): AsyncGenerator<Buffer> {
    yield Buffer.from(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>${escapeText(document.settings.name)}</title>
<meta name="description" content="${escapeText(thinned)}">
${head}`);
    for await (const { name, packed } of entries) yield Buffer.from(entryElement(name, packed));
    yield Buffer.from(END);
  }
  return { bytes: bytes(), thinned };
}
