import { hash } from 'node:crypto';
import { TIME_LIMIT, type DatasetType } from '@contract/evaluation/algorithms';
import type { Parameter } from '@contract/evaluation/parameters';
import { Failure } from '@contract/failure';
import type { Bilingual } from '@contract/language';
import type { AlgorithmType } from '@contract/evaluation/scores';
import type { Millis, TimeRange } from '@contract/time';
import { BUILT_IN_ALGORITHMS, findBuiltIn, NAME_TAKEN_SUFFIX } from '../../evaluation/algorithms';
import type { Environment } from '../../evaluation/environments';
import type { Limits } from '../../evaluation/runner/supervise';
import { GIB } from '../../store/limits';
import { Refusal, relayed } from '../http/answers';
import type { Database } from '../store/database';
import { decodeRow, jsonColumn } from '../store/rows';

/** By version of the package. Null for a version that has no requirements file. */
export type VersionEnvironments = Record<number, Environment | null>;

/** What stands in for the platform's container: the terms on which runs start. */
export interface Deployment {
  id: string;
  limits: Limits;
  /** Null for a built-in algorithm. */
  interpreter: string | null;
  /** Present when packages run in environments that the lab builds. */
  environments?: VersionEnvironments;
}

export interface Model {
  /** The training that made it. */
  taskId: number;
  at: Millis;
  range: TimeRange;
  datasetName: string | null;
}

/** What one import brings. */
export interface NewVersion {
  signals: readonly DatasetType[];
  blind: boolean;
  description: Bilingual | null;
  packageHash: string;
  parameters?: Parameter[];
  /** Null for a built-in algorithm, and for a package that an earlier release imported. */
  importedAt?: Millis | null;
}

interface Identity {
  name: string;
  type: AlgorithmType;
  isSplit: boolean;
  builtIn: boolean;
}

/** An algorithm at one of its versions: the newest, unless another was asked for. */
export interface Algorithm extends Identity, Required<NewVersion> {
  id: number;
  version: number;
  /** Each version has its own. */
  model: Model | null;
  /** All versions share it. */
  deployment: Deployment | null;
  /** Outlives deleting the container, so that deploying again can offer the same terms. */
  lastDeployment: Deployment | null;
}

const UNKNOWN_ALGORITHM = 'Algorithm matching query does not exist.';
const NEWEST = 'version = (SELECT max(version) FROM versions WHERE algorithm_id = id)';
const BUILT_IN_LIMITS: Limits = { cpus: 2, memoryBytes: 4 * GIB, seconds: TIME_LIMIT.default };

export class Algorithms {
  constructor(private readonly database: Database) {}

  all(): Algorithm[] {
    return this.select(NEWEST);
  }

  find(column: 'id' | 'name', value: number | string): Algorithm | undefined {
    return this.select(`${column} = ? AND ${NEWEST}`, value)[0];
  }

  get(column: 'id' | 'name', value: number | string): Algorithm {
    const algorithm = this.find(column, value);
    if (!algorithm) throw new Refusal(UNKNOWN_ALGORITHM);
    return algorithm;
  }

  /** Oldest first. */
  versionsOf(id: number): Algorithm[] {
    return this.select('id = ?', id);
  }

  /** Without a version, the newest. */
  atVersion(id: number, version: number | undefined): Algorithm {
    const [chosen] =
      version === undefined ? [] : this.select('id = ? AND version = ?', id, version);
    if (chosen) return chosen;
    const newest = this.get('id', id);
    if (version === undefined) return newest;
    throw relayed(new Failure('version-not-found', { name: newest.name, version }));
  }

  add({ name, type, isSplit, builtIn, ...first }: Identity & NewVersion): number {
    return this.database.transaction(() => {
      const row = { name, type, is_split: Number(isSplit), built_in: Number(builtIn) };
      const id = this.database.insert('algorithms', row);
      this.addVersion(id, 1, first);
      return id;
    });
  }

  addVersion(id: number, version: number, contents: NewVersion): void {
    this.database.insert('versions', {
      algorithm_id: id,
      version,
      signals: JSON.stringify(contents.signals),
      blind: Number(contents.blind),
      description: jsonColumn(contents.description),
      package_hash: contents.packageHash,
      parameters: JSON.stringify(contents.parameters ?? []),
      imported_at: contents.importedAt ?? null,
    });
  }

  setDeployment(id: number, deployment: Deployment | null): void {
    this.database.run(
      `UPDATE algorithms SET deployment = ?1, last_deployment = coalesce(?1, last_deployment)
       WHERE id = ?2`,
      jsonColumn(deployment),
      id,
    );
  }

  setModel({ id, version }: Algorithm, model: Model): void {
    const sql = 'UPDATE versions SET model = ? WHERE algorithm_id = ? AND version = ?';
    this.database.run(sql, jsonColumn(model), id, version);
  }

  /** Its templates and tasks go too. */
  remove(id: number): void {
    this.database.run('DELETE FROM algorithms WHERE id = ?', id);
  }

  /** Lists this release's algorithms. A new one is deployed, and a changed one loses its model. */
  registerBuiltIns(): void {
    this.database.transaction(() => {
      const listed = this.all().filter(({ builtIn }) => builtIn);
      for (const { version, ...about } of BUILT_IN_ALGORITHMS) {
        const packageHash = hash('sha256', `${about.name} ${version}`);
        let id = listed.find(({ name }) => findBuiltIn(name)?.name === about.name)?.id;
        if (id === undefined) {
          const name = this.freeName(about.name);
          id = this.add({ ...about, name, packageHash, builtIn: true, blind: true });
          this.setDeployment(id, {
            id: packageHash,
            limits: BUILT_IN_LIMITS,
            interpreter: null,
          });
        }
        this.database.run(
          `UPDATE versions SET model = iif(package_hash = ?1, model, NULL), package_hash = ?1,
                               signals = ?2, description = ?3 WHERE algorithm_id = ?4`,
          packageHash,
          JSON.stringify(about.signals),
          JSON.stringify(about.description),
          id,
        );
      }
    });
  }

  private freeName(name: string): string {
    return this.find('name', name) ? this.freeName(name + NAME_TAKEN_SUFFIX) : name;
  }

  private select(where: string, ...values: (number | string)[]): Algorithm[] {
    const rows = this.database.all(
      `SELECT id, name, type, is_split AS isSplit, signals, built_in AS builtIn, blind, description,
              package_hash AS packageHash, deployment, last_deployment AS lastDeployment, model,
              version, parameters, imported_at AS importedAt
       FROM algorithms JOIN versions ON algorithm_id = id WHERE ${where} ORDER BY id, version`,
      ...values,
    );
    return rows.map((row) =>
      decodeRow<Algorithm>(row, {
        json: ['signals', 'description', 'deployment', 'lastDeployment', 'model', 'parameters'],
        flags: ['isSplit', 'builtIn', 'blind'],
      }),
    );
  }
}
