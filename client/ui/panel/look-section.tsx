import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { looksFor, type NamedLook } from '#shared/shapes/looks';
import { hasPocket } from '#shared/shapes/pocket';
import { editedPart } from '../../state/panel-focus.ts';
import { restyle } from '../../state/restyle.ts';
import { Button } from '../../widgets/button.tsx';
import { Checkbox } from '../../widgets/fields.tsx';
import { Fold, Section } from '../../widgets/section.tsx';
import type { AppearanceProps } from './appearance.ts';
import { ColourFields } from './colour-fields.tsx';
import type { LayerProps } from './layer-props.ts';
import { OpacityField, ScaleField, SizeSource } from './size-fields.tsx';

function appearanceOf({ room, layer }: LayerProps): AppearanceProps {
  const asked = room.document.value.styles[layer.id] ?? {};
  return { room, layer, shown: layer.style, asked, styleWith: (fields) => fields };
}

export function LookSection(props: LayerProps): VNode {
  const { room, layer } = props;
  const appearance = appearanceOf(props);
  const { asked } = appearance;
  // From the first frame, so that the choice holds still as the frames play.
  const looks = useMemo(() => looksFor(asked, layer.calibration), [asked, layer.calibration]);

  function choose({ name, style }: NamedLook): void {
    const losesParts = room.document.value.styles[layer.id]?.parts && !looks.some(({ current }) => current);
    editedPart.value = null;
    restyle(room, layer.id, style);
    if (losesParts) room.offerUndo(`${name} took the place of the layer's parts.`);
  }

  const closePocket = async (): Promise<void> =>
    (await import('../../tools/pocket/pocket.ts')).closePocket(room);

  return (
    <Section title="Look">
      <fieldset class="looks" aria-label="Looks">
        {looks.map((look) => (
          <Button
            key={look.name}
            label={look.name}
            kind="outline"
            pressed={look.current}
            onClick={() => choose(look)}
          />
        ))}
      </fieldset>
      {hasPocket(layer.parts.map(({ given }) => given)) && (
        <Button label="Close the pocket" icon={X} onClick={closePocket} />
      )}
      <ColourFields {...appearance} />
      <ScaleField {...appearance} />
    </Section>
  );
}

export function MoreStyle(props: LayerProps): VNode {
  const { room, layer } = props;
  const appearance = appearanceOf(props);
  const { size, opacity } = layer.style;
  const summary = [
    size.by === 'value' && `Size by ${size.column}`,
    opacity < 1 && `${Math.round(opacity * 100)}%`,
  ];
  const guide = (name: 'cell' | 'axes', label: string): VNode => (
    <Checkbox
      label={label}
      value={room.document.value.styles[layer.id]?.[name] ?? layer.style[name]}
      onChange={(on) => restyle(room, layer.id, { [name]: on })}
    />
  );
  return (
    <Fold title="More style" summary={summary.filter(Boolean).join(', ')}>
      <SizeSource {...appearance} />
      <OpacityField {...appearance} />
      <div class="checks row wrap">
        {guide('axes', 'Axes')}
        {layer.frame.cell && guide('cell', 'Cell')}
      </div>
    </Fold>
  );
}
