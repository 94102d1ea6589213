import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Makeup } from '#shared/charts/makeup';
import { className } from '#shared/data/class-names';
import type { SceneLayer } from '#shared/scene/scene';
import { Button } from '../../widgets/button.tsx';
import { formatNumber } from '../../widgets/numbers.ts';
import './makeup.css';

/** Until more is asked for. */
const SHOWN = { classColumns: 2, classes: 5, means: 6 };
/** A column of classes that differs less, or whose commonest has a smaller share, waits behind the means. */
const NOTABLE = 0.1;
/** A difference of this many standard deviations fills a row's bar. */
const FULL_DIFFERENCE = 3;

const percent = (share: number): string =>
  share > 0 && share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`;

interface TableProps {
  title: string;
  rows: { name: string; selected: string; rest: string; share: number }[];
}

function Table({ title, rows }: TableProps): VNode {
  return (
    <table class="makeup small numeric">
      <thead>
        <tr>
          <th class="clip">{title}</th>
          <th>Selected</th>
          <th>Rest</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, selected, rest, share }) => (
          <tr key={name}>
            <th class="clip" scope="row" title={name} style={{ '--share': `${100 * share}%` }}>
              {name}
            </th>
            <td>{selected}</td>
            <td>{rest}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function MakeupTable({ makeup, layer }: { makeup: Makeup; layer: SceneLayer }): VNode {
  const [pages, setPages] = useState(1);
  const classes = makeup.classes.filter(({ shares, difference }, place) => {
    const isNotable = difference > NOTABLE && shares[0]?.selected > NOTABLE;
    return shares.length > 1 && (place === 0 || pages > 1 || isNotable);
  });
  const present = classes.map(({ column, shares }) => ({
    column,
    shares: shares.filter(({ selected }) => selected > 0),
  }));
  const hasMore =
    (pages === 1 && classes.length < makeup.classes.length) ||
    present.length > pages * SHOWN.classColumns ||
    makeup.means.length > pages * SHOWN.means ||
    present.some(({ shares }) => shares.length > pages * SHOWN.classes);
  const means = makeup.means.slice(0, pages * SHOWN.means).map(({ column, selected, rest, difference }) => {
    const text = (mean: number | null): string =>
      mean === null ? '–' : formatNumber(mean, 10 * Math.abs((selected ?? 0) - (rest ?? 0)));
    return {
      name: column,
      selected: text(selected),
      rest: text(rest),
      share: Math.min(1, Math.abs(difference) / FULL_DIFFERENCE),
    };
  });
  return (
    <>
      {present.slice(0, pages * SHOWN.classColumns).map(({ column, shares }) => (
        <Table
          key={column}
          title={column}
          rows={shares.slice(0, pages * SHOWN.classes).map(({ label, selected, rest }) => ({
            name: className(layer.dataset.description, column, label) || '(empty)',
            selected: percent(selected),
            rest: percent(rest),
            share: selected,
          }))}
        />
      ))}
      <Table title="Means" rows={means} />
      {hasMore && <Button label="More columns and classes" onClick={() => setPages(2 * pages)} />}
    </>
  );
}
