import { z } from 'zod';
import { importOptionsSchema } from '../telemetry/archive';
import { connectionSchema, nameSchema } from './connection';
import { ORIGIN_LABELS, type SourceForms } from './sourceForm';

const field = nameSchema.optional();

const searchIndexSchema = connectionSchema.extend({
  kind: z.enum(['opensearch', 'elasticsearch']),
  index: nameSchema,
  /** Names that count before the usual ones. A dot may also stand for nesting. */
  fields: z
    .strictObject({
      time: field,
      message: field,
      level: field,
      service: field,
      pod: field,
      traceId: field,
      spanId: field,
    })
    .optional(),
});
export type SearchIndexSection = z.infer<typeof searchIndexSchema>;

const label = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'must be the name of a label, such as app')
  .optional();

export const lokiSchema = connectionSchema.extend({
  kind: z.literal('loki'),
  /** A LogQL log query. Left out, it is every stream. */
  selector: nameSchema
    .regex(/^\{\s*[^\s}]/, 'must be a stream selector, such as {namespace="shop"}')
    .optional(),
  tenant: z
    .string()
    .regex(/^[\w!.*'()|-]+$/, 'must be the id of a tenant, or several joined by |')
    .optional(),
  /** Names that count before the usual ones. */
  labels: z.strictObject({ service: label, pod: label }).optional(),
});
export type LokiSection = z.infer<typeof lokiSchema>;

const logFilesSchema = z.strictObject({
  kind: z.literal('files'),
  /** Files, folders and globs. */
  paths: z.array(nameSchema).min(1),
  ...importOptionsSchema.pick({ zone: true, dateOrder: true }).shape,
});
export type LogFilesSection = z.infer<typeof logFilesSchema>;

export const logsSchema = z.discriminatedUnion('kind', [
  searchIndexSchema,
  lokiSchema,
  logFilesSchema,
]);

const INDEX_FIELDS = ['time', 'message', 'level', 'service', 'pod', 'traceId'].map(
  (name) => `fields.${name}`,
);

export const LOG_FORMS: SourceForms<z.infer<typeof logsSchema>> = {
  opensearch: { product: 'OpenSearch', port: 9200, scope: INDEX_FIELDS },
  elasticsearch: { product: 'Elasticsearch', port: 9200, scope: INDEX_FIELDS },
  loki: { product: 'Loki', port: 3100, scope: ['selector', 'tenant', ...ORIGIN_LABELS] },
  files: { scope: ['zone'] },
};
