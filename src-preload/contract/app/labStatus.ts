export type LabStatus = { state: 'stopped' | 'starting' } | { state: 'running'; url: string };
