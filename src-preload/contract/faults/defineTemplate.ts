import type { z } from 'zod';
import type { Bilingual } from '../language';
import type { EffectText, FIELDS } from './effectFields';

/** The checked values of these fields. */
export type FieldValues<Field extends EffectText> = {
  [Name in Field]: z.infer<(typeof FIELDS)[Name]['schema']>;
};

/** The members of a Chaos Mesh spec that depend on the service that is hit. */
export interface SpecParts {
  /** Selects all HTTP requests to the service's port. */
  requests: object;
  mainContainer: object;
  /** Selects the traffic with the far end, or without one, all that the pods send. */
  link: (direction: 'to' | 'both') => object;
}

interface TemplateDefinition<Category, Type, Field extends EffectText> {
  /** On the wire, and the kind of its Chaos Mesh object. */
  category: Category;
  /** In ground truth. */
  type: Type;
  name: Bilingual;
  /** For either theme, from the colour-blind-safe sets of Okabe and Ito, and of Paul Tol. */
  color: string;
  /** A network fault also has a far end. */
  fields: readonly Field[];
  /** It acts once, and nothing is undone at its end. */
  isOneShot?: true;
  /** That of its Chaos Mesh object, without the pods and the duration. */
  spec: (values: FieldValues<Field>, parts: SpecParts) => object;
}

/** Lets the type checker give `spec` exactly the template's own fields. */
export const define = <
  Category extends string,
  Type extends string,
  Field extends EffectText = never,
>(
  definition: TemplateDefinition<Category, Type, Field>,
): TemplateDefinition<Category, Type, Field> => definition;
