import type { FaultRow } from '@contract/faults';
import { millis, seconds } from '@contract/time';
import { z } from 'zod';
import type { SourceFile } from '../sources/files';
import { findLayout } from '../text/csvLayout';
import { readJson } from '../text/json';
import { SECOND_US } from './cells';
import type { Reader, Reading, TableForm } from './reader';
import { serviceSql } from './services';

/** The labels give no length. This is the one in Nezha's paper. */
const FAULT_DURATION = seconds(180);

const TRACE_ID_LIST = /^([\da-f]{32}\s+)*[\da-f]{0,32}$/;
const SUMMARY_TABLE = /^(Source,Target,Weight|time,timestamp,\w+_\w+|Time,TimeStamp,ServiceName)\b/;

const logs: TableForm = {
  signal: 'logs',
  columns: {
    required: ['timeunixnano', 'podname', 'log'],
    optional: ['traceid', 'spanid'],
  },
  numberColumns: [],
  select(cells) {
    const line = cells.raw('log');
    // Docker wraps each line in JSON. A wrapper that is damaged is kept whole.
    const fields = cells.share(
      `CASE WHEN json_valid(${line}) THEN json_extract_string(${line}, ['log', 'time']) END`,
    );
    const pod = cells.text('podname');
    return {
      // Lines with a stack trace have the year 1 as their time, but Docker's own is right.
      time_us: cells.nanoTime('timeunixnano', `epoch_us(try_cast(${fields}[2] AS TIMESTAMP))`),
      stamp: cells.raw('timeunixnano'),
      pod,
      service: serviceSql(pod),
      message: `coalesce(rtrim(${fields}[1], chr(13) || chr(10)), ${line}, '')`,
      trace_id: cells.id('traceid', { optional: true }),
      span_id: cells.id('spanid', { optional: true }),
    };
  },
};

const spans: TableForm = {
  signal: 'spans',
  columns: {
    required: ['traceid', 'spanid', 'parentid', 'podname', 'starttimeunixnano', 'duration'],
    optional: ['operationname'],
  },
  numberColumns: ['duration'],
  select(cells) {
    const pod = cells.text('podname');
    return {
      time_us: cells.nanoTime('starttimeunixnano'),
      duration_us: cells.duration('duration', 1),
      trace_id: cells.id('traceid'),
      span_id: cells.id('spanid'),
      parent_id: `nullif(${cells.id('parentid', { optional: true })}, 'root')`,
      service: serviceSql(pod),
      pod,
      operation: `coalesce(${cells.optionalText('operationname')}, '')`,
      status: '0',
    };
  },
};

const points: TableForm = {
  signal: 'points',
  columns: { required: ['time', 'timestamp', 'podname', 'cpuusagerate(%)'], optional: [] },
  numberColumns: ['timestamp'],
  isMetricColumn: (name) => !['time', 'timestamp', 'podname'].includes(name),
  select: (cells) => ({
    time_us: cells.time('timestamp', SECOND_US),
    kpi_name: cells.raw('kpi_name'),
    cmdb_id: cells.text('podname'),
    value: cells.measurement('value'),
  }),
};

const nameSchema = z.string().trim().min(1);
const faultSchema = z.object({
  // `inject_timestamp` is hours off in many labels, while this UTC text agrees with the data.
  inject_time: z
    .string()
    .transform((time) => `${time.trim().replace(' ', 'T')}Z`)
    .pipe(z.iso.datetime()),
  inject_pod: nameSchema,
  inject_type: nameSchema,
});
const byHourSchema = z.record(z.string(), z.array(z.unknown()));

async function recogniseFaultList(file: SourceFile, head: string): Promise<Reading | null> {
  if (!/^\s*\{/.test(head) || !/"inject_pod"\s*:/.test(head)) return null;
  const byHour = byHourSchema.safeParse(await readJson(file)).data;
  if (!byHour) return null;
  // An object lists the key "10" before "09", and a problem names a fault by its place.
  const labels = Object.keys(byHour)
    .sort()
    .flatMap((hour) => byHour[hour]);
  return {
    readFaults: (problems) =>
      labels.flatMap((label, index): FaultRow[] => {
        const { data, error } = faultSchema.safeParse(label);
        if (error) {
          const column = String(error.issues[0]?.path[0] ?? 'inject_time');
          problems.add(file.name, null, 'bad-fault', { number: index + 1, column });
          return [];
        }
        const start = millis(Date.parse(data.inject_time));
        return [{ start, duration: FAULT_DURATION, type: data.inject_type, pod: data.inject_pod }];
      }),
  };
}

/** The data of Nezha (Yu et al., FSE 2023): https://github.com/IntelligentDDS/Nezha */
export const nezhaReader: Reader = {
  format: 'nezha',
  async recognise(file, head) {
    if (TRACE_ID_LIST.test(head)) return { notice: null };
    if (SUMMARY_TABLE.test(head)) return { notice: 'summary-table' };
    const faults = await recogniseFaultList(file, head);
    if (faults) return faults;
    const table = findLayout(head, [spans, logs, points], file.name);
    const isReference = /(^|[\\/])construct_data[\\/]/.test(`${file.origin}/${file.name}`);
    return table && { ...table, isReference };
  },
  seriesSql: `
    SELECT
      kpi_name, cmdb_id, kpi_name AS name, '' AS suffix, 'other' AS family, false AS is_counter,
      cmdb_id AS pod, ${serviceSql('cmdb_id')} AS service
    FROM keys`,
};
