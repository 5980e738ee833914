import { mineShapes } from '../mine';
import { shapeOf } from '../shape';

/** The template of each message, without a store. */
export function templatesOf(messages) {
  const texts = messages.map(shapeOf);
  const alike = Map.groupBy(texts, (text) => text);
  const shapes = Array.from(alike, ([text, { length }]) => ({ text, rows: length, writer: '' }));
  const templates = mineShapes(shapes);
  const byShape = new Map(shapes.map(({ text }, place) => [text, templates[place]]));
  return texts.map((text) => byShape.get(text) ?? '');
}
