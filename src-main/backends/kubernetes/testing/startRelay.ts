import { reply, startServer } from '../../http/testing/startServer';
import { makeCertificate } from './certificate';
import { unique } from './cluster';

/**
 * Stands before the real API server. The handler gets each request, a
 * function that passes it on, and the response, whose connection it may cut.
 */
export async function startRelay(admin, handler) {
  const { cert, key, certFile } = makeCertificate(admin.folder, unique('relay'));
  const server = await startServer(
    (request, response) =>
      handler(
        request,
        async () => {
          const { method, url, body } = request;
          const json = body ? JSON.parse(body) : undefined;
          const answer = await admin.request(method, url.pathname + url.search, json);
          return reply(answer.status, answer.body);
        },
        response,
      ),
    { cert, key },
  );
  const cluster = { server: server.url, 'certificate-authority': certFile };
  return { ...server, cluster, kubeconfig: admin.writeKubeconfig(undefined, cluster) };
}
