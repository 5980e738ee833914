/** How the target form offers one kind of source. */
export interface SourceForm {
  /** Left out, the form has a text for the kind. */
  product?: string;
  /** That of the example address. Left out, the source has no address. */
  port?: number;
  /** The members that narrow what is read or give unusual names. The form has a label for each. */
  scope: string[];
}

/** A kind that lacks its form is a type error. */
export type SourceForms<Section extends { kind: string }> = Record<Section['kind'], SourceForm>;

export const ORIGIN_LABELS = ['labels.service', 'labels.pod'];
