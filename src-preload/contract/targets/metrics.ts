import { z } from 'zod';
import { connectionSchema, nameSchema } from './connection';
import { ORIGIN_LABELS, type SourceForms } from './sourceForm';

/** A name, matchers in braces, or both. A brace within the braces stands in quotes. */
const SELECTOR =
  /^([A-Za-z_:][\w:]*)?\s*(\{([^{}"'`#]|"([^"\\]|\\.)*"|'([^'\\]|\\.)*'|`[^`]*`)+\})?$/;

const selectorSchema = nameSchema.regex(
  SELECTOR,
  'must be a series selector, such as {namespace="shop"}',
);

export const prometheusSchema = connectionSchema.extend({
  kind: z.literal('prometheus'),
  /** Selectors. Left out, they are what belongs to the inventory's services. */
  match: z.array(selectorSchema).min(1).optional(),
  /** The labels that say whose a series is, where they are not the usual ones. */
  labels: z.partialRecord(z.enum(['service', 'pod', 'node', 'namespace']), nameSchema).optional(),
});
export type PrometheusSection = z.infer<typeof prometheusSchema>;

export const metricsSchema = z.discriminatedUnion('kind', [prometheusSchema]);

export const METRIC_FORMS: SourceForms<z.infer<typeof metricsSchema>> = {
  prometheus: { product: 'Prometheus', port: 9090, scope: ['match', ...ORIGIN_LABELS] },
};
