// A stand-in for Jaeger, so that the example needs nothing but Node. It keeps the latest traces in
// memory, and answers the questions that the app asks of Jaeger's query API.
import { randomBytes } from 'node:crypto';

const MAX_TRACES = 20_000;
const traces = new Map();
const processes = {};

const nowMicros = () => Date.now() * 1000;

/** `traceparent` is the W3C header that the caller sent, if there was a caller. */
export function startSpan(service, traceparent = `00-${randomBytes(16).toString('hex')}`) {
  const [, traceID, parentSpanID] = traceparent.split('-');
  const spanID = randomBytes(8).toString('hex');
  const startTime = nowMicros();
  processes[service] = { serviceName: service };
  return {
    ids: { trace_id: traceID, span_id: spanID },
    headers: { traceparent: `00-${traceID}-${spanID}-01` },
    end(status) {
      const span = {
        traceID,
        spanID,
        parentSpanID,
        operationName: `GET /${service}`,
        startTime,
        duration: nowMicros() - startTime,
        tags: [
          { key: 'span.kind', value: 'server' },
          { key: 'http.status_code', value: status },
        ],
        processID: service,
      };
      traces.set(traceID, [...(traces.get(traceID) ?? []), span]);
      if (traces.size > MAX_TRACES) traces.delete(traces.keys().next().value);
    },
  };
}

function find({ pathname, searchParams }) {
  const [, subject, id] = /\/api\/(\w+)\/?(\w*)/.exec(pathname) ?? [];
  if (subject === 'services') return Object.keys(processes);
  if (subject !== 'traces') return [];
  const { service, start, end, limit = 1 } = Object.fromEntries(searchParams);
  const isWanted = ({ traceID, processID, startTime }) =>
    id ? traceID === id : processID === service && startTime >= +start && startTime <= +end;
  return [...traces]
    .filter(([, spans]) => spans.some(isWanted))
    .slice(-limit)
    .map(([traceID, spans]) => ({ traceID, spans, processes }));
}

export function answerAsJaeger(request, response) {
  const data = find(new URL(request.url, 'http://127.0.0.1'));
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ data, total: data.length }));
}
