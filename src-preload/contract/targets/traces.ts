import { z } from 'zod';
import { connectionSchema, nameSchema } from './connection';
import type { SourceForms } from './sourceForm';

/** Only the traces that pass through one of these services are read. Left out, all are. */
const servicesSchema = z.array(nameSchema).min(1).optional();

const jaegerSchema = connectionSchema.extend({
  kind: z.literal('jaeger'),
  services: servicesSchema,
});
export type JaegerSection = z.infer<typeof jaegerSchema>;

const tempoSchema = connectionSchema.extend({
  kind: z.literal('tempo'),
  services: servicesSchema,
});
export type TempoSection = z.infer<typeof tempoSchema>;

export const tracesSchema = z.discriminatedUnion('kind', [jaegerSchema, tempoSchema]);

export const TRACE_FORMS: SourceForms<z.infer<typeof tracesSchema>> = {
  jaeger: { product: 'Jaeger', port: 16686, scope: ['services'] },
  tempo: { product: 'Tempo', port: 3200, scope: ['services'] },
};
