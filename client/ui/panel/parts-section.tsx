import { dequal } from 'dequal/lite';
import { ChevronDown, ChevronRight, Eye, EyeOff, Plus, TriangleAlert } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { randomId } from '#shared/room/ids';
import { SHAPES } from '#shared/shapes/shapes';
import type { Part } from '#shared/style/style';
import { editedPart } from '../../state/panel-focus.ts';
import { restyle } from '../../state/restyle.ts';
import { addParts, nameForQuery, partsOf } from '../../tools/select/parts.ts';
import { RuleField } from '../../tools/select/rule-field.tsx';
import { exampleQuery } from '../../tools/select/search.tsx';
import { Button } from '../../widgets/button.tsx';
import { Section } from '../../widgets/section.tsx';
import type { LayerProps } from './layer-props.ts';
import { PartFields } from './part-fields.tsx';

function PartRow({ room, layer, parts, place }: LayerProps & { parts: Part[]; place: number }): VNode {
  const part = parts[place];
  const { name, shape, colour, hidden, query } = part;
  const open = editedPart.value?.layer === layer.id && editedPart.value.place === place;
  const error = query ? layer.queryErrors.get(query) : undefined;
  const shown = layer.parts[place];
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => void (open && row.current?.scrollIntoView({ block: 'nearest' })), [open, Boolean(shown)]);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <li ref={row} class="part" data-hidden={Boolean(hidden)}>
      <div class="row">
        <button
          type="button"
          class="part-name row grow"
          aria-expanded={open}
          title={error ?? query ?? name}
          onClick={() => {
            editedPart.value = open ? null : { layer: layer.id, place };
          }}
        >
          <Chevron size={14} aria-hidden="true" />
          <span class="clip">{name}</span>{' '}
          {colour?.by === 'fixed' && <span class="dot" style={{ '--colour': colour.colour }} />}
          {error && (
            <TriangleAlert class="problem" size={14} aria-label="Its query has a mistake" role="img" />
          )}
          <span class="muted small">{SHAPES[shape].label}</span>
        </button>
        <Button
          label={`${hidden ? 'Show' : 'Hide'} ${name}`}
          icon={hidden ? EyeOff : Eye}
          iconOnly
          onClick={() => restyle(room, layer.id, { parts: parts.with(place, { ...part, hidden: !hidden }) })}
        />
      </div>
      {open && shown && <PartFields room={room} layer={layer} parts={parts} place={place} />}
    </li>
  );
}

/**
 * Parts have no ids, so when another editor or an undo adds or deletes one, the others are known by what they hold.
 * The settings that are open, and what is being typed in them, then stay with their part.
 */
function usePartKeys(layer: string, parts: readonly Part[]): string[] {
  const last = useRef<{ part: Part; key: string }[]>([]);
  const before = last.current;
  const left = [...before];
  last.current = parts.map((part) => {
    const at = parts.length === before.length ? 0 : left.findIndex((old) => dequal(old.part, part));
    return { part, key: at < 0 ? randomId() : left.splice(at, 1)[0].key };
  });
  const keys = last.current.map(({ key }) => key);
  const edited = editedPart.peek();
  const key = edited?.layer === layer && before[edited.place]?.key;
  if (key && keys[edited.place] !== key)
    editedPart.value = keys.includes(key) ? { layer, place: keys.indexOf(key) } : null;
  return keys;
}

export function PartsSection({ room, layer }: LayerProps): VNode {
  const [adding, setAdding] = useState(false);
  const parts = partsOf(room, layer);
  const keys = usePartKeys(layer.id, parts);
  const add = (
    <Button label="Add a part" icon={Plus} aria-expanded={adding} onClick={() => setAdding(!adding)} />
  );
  return (
    <Section title="Parts" actions={add}>
      {parts.length === 0 && <p class="muted">Nothing is drawn. Choose a look, or add a part.</p>}
      <ul class="part-list">
        {keys.map((key, place) => (
          <PartRow key={key} room={room} layer={layer} parts={parts} place={place} />
        ))}
      </ul>
      {adding && (
        <RuleField
          workspace={room}
          layer={layer}
          label="Query for a new part"
          placeholder={`Such as ${exampleQuery(layer)}`}
          value=""
          focused
          onChange={(query) => {
            addParts(room, [[layer.id, { name: nameForQuery(query), query }]]);
            setAdding(false);
          }}
          onCancel={() => setAdding(false)}
        />
      )}
    </Section>
  );
}
