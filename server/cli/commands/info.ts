import type { TableChoices } from '#shared/protocol/imports';
import { filesOf, isTile, pairFiles } from '#shared/sync/pair-files';
import { printable } from '../../formats/format-error.ts';
import { type Summary, summarise } from '../../formats/summary.ts';
import { sourceOf } from '../input/sources.ts';

export interface InfoOptions extends TableChoices {
  topology?: string;
  json?: boolean;
}

export async function info(paths: string[], { topology, json, ...choices }: InfoOptions): Promise<void> {
  const { signal } = new AbortController();
  // Each tile of a scan has facts of its own.
  const layers = pairFiles(paths.map((path) => sourceOf(path, signal))).flatMap((pair): (typeof pair)[] =>
    isTile(pair.file.name) ? filesOf(pair).map((file) => ({ file })) : [pair],
  );
  for (const layer of layers) {
    const summary = await summarise(layer.file, {
      ...choices,
      parts: layer.parts,
      topology: topology ? sourceOf(topology, signal) : layer.topology,
    });
    console.log(json ? JSON.stringify(summary) : formatSummary(summary));
  }
}

function formatSummary(summary: Summary): string {
  const numbers = (values?: readonly number[]): string | undefined =>
    values?.map((value) => Number(value.toPrecision(10))).join('  ');
  const count = (value?: number): string | undefined => (value ? value.toLocaleString('en') : undefined);
  const { balls, lastBalls, elements, radiusMean } = summary;
  const rows = {
    file: summary.file,
    kind: summary.kind,
    balls: `${count(balls) ?? 0}${lastBalls === balls ? '' : ` (${count(lastBalls) ?? 0} in the last frame)`}`,
    frames: count(summary.frames),
    skipped: count(summary.skipped),
    axes: summary.columns.join(', ') + (summary.unit ? ` in ${summary.unit}` : ''),
    min: balls ? numbers(summary.min) : undefined,
    max: balls ? numbers(summary.max) : undefined,
    mean: balls ? numbers(summary.mean) : undefined,
    cell: numbers(summary.cell?.vectors.map((vector) => Math.hypot(...vector))),
    elements:
      elements &&
      Object.entries(elements)
        .map(([symbol, atoms]) => `${symbol} ${count(atoms)}`)
        .join(', '),
    assembly: summary.assemblyBalls === balls ? undefined : count(summary.assemblyBalls),
    bonds: count(summary.bonds),
    colour: numbers(summary.colourMean?.map(Math.round)),
    radius: radiusMean === undefined ? undefined : numbers([radiusMean]),
    fields: summary.fields.join(', '),
  };
  const lines = Object.entries(rows).flatMap(([label, value]) =>
    value ? `${label.padEnd(10)}${value}` : [],
  );
  return [...lines, ...summary.notices].map(printable).join('\n');
}
