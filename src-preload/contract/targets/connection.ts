import { z } from 'zod';

export const nameSchema = z.string().trim().min(1);

const hasUserInfo = (url: string): boolean => /^[^/]*\/\/[^/?#]*@/.test(url);

const httpUrlSchema = z
  .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
  .refine((url) => !hasUserInfo(url), 'must hold no user name or password: give them under auth');

const headerNameSchema = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'must be the name of a header');

const plainHeadersSchema = z
  .record(headerNameSchema, z.string().regex(/^[\x20-\x7e]*$/, 'must be one line of ASCII'))
  .refine(
    (headers) => !Object.keys(headers).some((name) => /authorization$|^cookie$/i.test(name)),
    'must hold no secret: name its variable under auth',
  );

/** A target file holds no secret, only the name under which the keychain or environment has it. */
const secretNameSchema = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable, such as LOGS_TOKEN');

/** A Service that is reached through the Kubernetes API's proxy. */
const clusterServiceSchema = z.strictObject({
  namespace: nameSchema,
  name: nameSchema,
  port: z.union([z.int().min(1).max(65_535), nameSchema]),
  scheme: z.enum(['http', 'https']).optional(),
  path: z.string().optional(),
});
export type ClusterService = z.infer<typeof clusterServiceSchema>;

/** How to reach an HTTP API: by `url`, or by `service`. */
export const connectionSchema = z.strictObject({
  url: httpUrlSchema.optional(),
  service: clusterServiceSchema.optional(),
  auth: z
    .strictObject({
      bearerEnv: secretNameSchema.optional(),
      username: z.string().optional(),
      passwordEnv: secretNameSchema.optional(),
      /** Headers whose values are secret. */
      headersEnv: z.record(headerNameSchema, secretNameSchema).optional(),
    })
    .refine(
      (auth) => !auth.bearerEnv || (auth.username ?? auth.passwordEnv) === undefined,
      'takes a bearer token or a user name and password, not both',
    )
    .optional(),
  headers: plainHeadersSchema.optional(),
  tls: z
    .strictObject({
      caFile: nameSchema.optional(),
      certFile: nameSchema.optional(),
      keyFile: nameSchema.optional(),
    })
    .refine((tls) => !tls.keyFile || tls.certFile, 'needs the certFile that belongs to keyFile')
    .optional(),
  proxy: httpUrlSchema.optional(),
});
export type Connection = z.infer<typeof connectionSchema>;

export function secretNamesOf({ auth }: Pick<Connection, 'auth'>): string[] {
  const names = [auth?.bearerEnv, auth?.passwordEnv, ...Object.values(auth?.headersEnv ?? {})];
  return [...new Set(names.filter((name) => name !== undefined))];
}
