import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { className } from '#shared/data/class-names';
import type { ColumnSummary } from '#shared/data/dataset';
import { sayError } from '../../state/messages.ts';
import { type Filter, filtersOf, restyle, styleSlider } from '../../state/restyle.ts';
import { RangeHistogram } from '../../tools/charts/range-histogram.tsx';
import { RuleField } from '../../tools/select/rule-field.tsx';
import { exampleQuery } from '../../tools/select/search.tsx';
import { Button } from '../../widgets/button.tsx';
import { Choice } from '../../widgets/fields.tsx';
import { Section } from '../../widgets/section.tsx';
import { ClassList } from '../class-list.tsx';
import { isClassLike } from './colour-fields.tsx';
import { chosenColumn, columnChoice, type LayerProps } from './layer-props.ts';
import { RangeNumbers, RangeSlider, type Span } from './range-fields.tsx';

interface FilterProps<Kind> extends LayerProps {
  filter: Extract<Filter, { by: Kind }>;
  /** All of the layer's filters, with another in this one's place. */
  replaced(filter: Filter): Filter[];
}

async function limitsOf({ room, layer }: LayerProps, column: string): Promise<Span> {
  const stored = layer.fields.find(({ name }) => name === column)?.range;
  return stored ? [stored.min, stored.max] : [...(await room.scene.range(layer.id, column))];
}

function RangeFilter({ room, layer, filter, replaced }: FilterProps<'range'>): VNode {
  const { column, range } = filter;
  const [computed, setComputed] = useState<Span>(range);
  const stored = layer.fields.find(({ name }) => name === column)?.range;
  const limits: Span = stored ? [stored.min, stored.max] : computed;
  // The speed has no stored range, and is worked out once.
  useEffect(() => {
    if (!stored)
      room.scene
        .range(layer.id, column)
        .then(([low, high]) => setComputed([Math.min(0, low), high]), sayError);
  }, [room, layer.id, column, stored]);
  const handlers = styleSlider(room, layer.id, (range: Span) => ({
    filters: replaced({ ...filter, range }),
  }));
  return (
    <>
      <RangeHistogram
        workspace={room}
        layer={layer}
        column={column}
        limits={limits}
        fillAt={(value) => (value >= range[0] && value <= range[1] ? 'var(--accent)' : 'var(--line)')}
      />
      <RangeSlider label={column} value={range} limits={limits} {...handlers} />
      <div class="row">
        <RangeNumbers label={column} value={range} onChange={handlers.onChange} />
      </div>
    </>
  );
}

function ClassFilter({ room, layer, filter, replaced }: FilterProps<'class'>): VNode {
  const classes = layer.fields.find(({ name }) => name === filter.column)?.classes ?? [];
  return (
    <ClassList
      classes={classes.map((entry) => ({
        ...entry,
        name: className(layer.dataset.description, filter.column, entry.label),
        hidden: filter.hidden.includes(entry.label),
      }))}
      onHide={(hidden) => restyle(room, layer.id, { filters: replaced({ ...filter, hidden }) })}
    />
  );
}

function canFilter({ kind, classes }: ColumnSummary): boolean {
  return kind !== 'text' || classes !== undefined;
}

/** The choice that adds a query, beside the columns. */
const QUERY = 'query';

export function FilterSection(props: LayerProps): VNode {
  const { room, layer } = props;
  const [writing, setWriting] = useState(false);
  const filters = filtersOf(room, layer.id);
  const free = layer.fields.filter(
    (field) =>
      canFilter(field) && !filters.some((filter) => 'column' in filter && filter.column === field.name),
  );
  const set = (next: Filter[]): void => restyle(room, layer.id, { filters: next });
  const rule = { workspace: room, layer, placeholder: `Such as ${exampleQuery(layer)}` };

  async function add(choice: string): Promise<void> {
    setWriting(choice === QUERY);
    const field = free.find(({ name }) => name === chosenColumn(choice));
    if (!field) return;
    const column = field.name;
    const filter: Filter = isClassLike(field)
      ? { by: 'class', column, hidden: [] }
      : { by: 'range', column, range: await limitsOf(props, column) };
    // Others may have changed the filters while the range was worked out.
    set([...filtersOf(room, layer.id), filter]);
  }

  function card(filter: Filter, at: number): VNode {
    const subject = filter.by === 'query' ? filter.query : filter.column;
    const replaced = (next: Filter): Filter[] => filters.with(at, next);
    const remove = (): void => set(filters.toSpliced(at, 1));
    return (
      <fieldset
        key={filter.by === 'query' ? at : `${filter.by}/${subject}`}
        class="filter"
        aria-label={`Filter on ${subject}`}
      >
        <div class="row">
          <h3 class="grow clip">{filter.by === 'query' ? 'Query' : subject}</h3>
          <Button label={`Remove the filter on ${subject}`} icon={X} iconOnly onClick={remove} />
        </div>
        {filter.by === 'range' && <RangeFilter {...props} filter={filter} replaced={replaced} />}
        {filter.by === 'class' && <ClassFilter {...props} filter={filter} replaced={replaced} />}
        {filter.by === 'query' && (
          <RuleField
            {...rule}
            label="Filter query"
            value={filter.query}
            onChange={(query) => (query ? set(replaced({ by: 'query', query })) : remove())}
          />
        )}
      </fieldset>
    );
  }

  return (
    <Section
      title="Filters"
      actions={
        <div class="add-filter">
          <Choice
            label="Add a filter"
            value=""
            options={[
              ['', 'Add a filter'],
              [QUERY, 'A query…'],
              ...free.map(({ name }) => [columnChoice(name), name] as const),
            ]}
            onChange={(choice) => add(choice).catch(sayError)}
          />
        </div>
      }
    >
      {filters.map(card)}
      {writing && (
        <RuleField
          {...rule}
          label="Query for a new filter"
          value=""
          focused
          onChange={(query) => {
            set([...filters, { by: 'query', query }]);
            setWriting(false);
          }}
          onCancel={() => setWriting(false)}
        />
      )}
    </Section>
  );
}
