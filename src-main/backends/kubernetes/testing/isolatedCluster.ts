// The service proxy refuses loopback, so this API server gets a network of its own, with one more
// address. It has no Chaos Mesh.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { guardedFolder, REAL_STACK } from '../../../../scripts/lib/realStack.mjs';
import { realStack } from '../../testing/realStack';
import { clusterAdmin } from './cluster';

const POD_ADDRESS = '192.0.2.10';

export async function isolatedCluster() {
  // Nothing can be installed from inside.
  await realStack('kubernetes');
  const { folder, stop } = guardedFolder();
  const script = join(import.meta.dirname, 'insideNamespace.mjs');
  const inside = spawn(
    'unshare',
    ['--net', process.execPath, script, REAL_STACK, folder, POD_ADDRESS],
    {
      env: { ...process.env, REAL_STACK_CRDS: join(folder, 'none') },
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    },
  );
  const [facts, podListener] = await new Promise((resolve, reject) => {
    inside.once('message', (...received) => resolve(received));
    inside.once('exit', () => reject(new Error('The isolated cluster did not start')));
  });
  const entrance = createServer((near) =>
    pipeline(near, connect(join(folder, 'api.sock')), near, () => {}),
  );
  await once(entrance.listen(0, '127.0.0.1'), 'listening');
  const admin = clusterAdmin({ ...facts, url: `https://127.0.0.1:${entrance.address().port}` });
  const { port } = podListener.address();

  return {
    admin,
    /** A Service on port 9090 whose one pod is this server on the test's own loopback. */
    async expose(namespace, name, url) {
      podListener.removeAllListeners('connection');
      podListener.on('connection', (near) =>
        pipeline(near, connect(Number(new URL(url).port), '127.0.0.1'), near, () => {}),
      );
      const base = `/api/v1/namespaces/${namespace}`;
      const metadata = { name };
      await admin.pod(namespace, name, { app: name });
      await admin.must('PATCH', `${base}/pods/${name}/status`, {
        status: { podIP: POD_ADDRESS, podIPs: [{ ip: POD_ADDRESS }] },
      });
      await admin.create(`${base}/services`, {
        metadata,
        spec: { ports: [{ name: 'web', port: 9090, targetPort: port }] },
      });
      const address = { ip: POD_ADDRESS, targetRef: { kind: 'Pod', namespace, name } };
      await admin.create(`${base}/endpoints`, {
        metadata,
        subsets: [{ addresses: [address], ports: [{ name: 'web', port }] }],
      });
    },
    async stop() {
      await admin.close();
      entrance.close();
      podListener.close();
      inside.disconnect();
      await stop();
    },
  };
}
