import assert from 'node:assert/strict';

export function checkHtml(bytes: Uint8Array): void {
  assert(Buffer.from(bytes).includes('id="blobs/'), 'The HTML file lacks data.');
}

export function checkMovie(bytes: Uint8Array): void {
  assert(Buffer.from(bytes).includes('moov') && bytes.length > 5000, 'The movie is no whole MP4.');
}
