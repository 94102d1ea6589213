import { filter, parse, type TNode, toContentString } from 'txml/txml';

type Xml = (TNode | string)[];

export function xmlOf({ body }: { body: Buffer | string }): Xml {
  return parse(body.toString(), { decodeEntities: true });
}

export function elementsOf(xml: Xml, name: string): TNode[] {
  return filter(xml, ({ tagName }) => tagName === name);
}

export function textOf(xml: Xml, name: string): string {
  return toContentString(elementsOf(xml, name));
}
