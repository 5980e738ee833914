// Whether a series' labels say that the requests it counts have failed. A test holds the two forms
// to the same answers on the usual labels.
import { labelSql } from './labelSql';
import { SERVER_ERROR } from './spanStatus';

const HTTP_STATUS = labelSql(
  ...['http.response.status_code', 'http.status_code', 'response_code', 'status_code', 'status'],
  'code',
);
const GRPC_STATUS = labelSql('rpc.grpc.status_code', 'grpc_response_status', 'grpc_code');

/** SQL on `series`, NULL where no label says. `5xx` is a status too, and istio's 0 is a call without an answer. */
export const LABELS_SAY_FAILED = String.raw`list_bool_or([
  CASE WHEN side IS NOT NULL AND response_code = 0 THEN true
    WHEN regexp_full_match(${HTTP_STATUS}, '\d[\dxX]{2}') THEN ${HTTP_STATUS} >= '${SERVER_ERROR}' END,
  ${GRPC_STATUS} NOT IN ('0', 'OK'),
  CASE WHEN ${labelSql('error.type')} IS NOT NULL THEN true END
])`;

const STATUS_LABEL = /(^|[._])(status|code|outcome|result)$|^statusCode$/i;
/** OpenTelemetry sets it on failed requests alone, also on those that ended without a status. */
const ERROR_TYPE_LABEL = /^error[._]type$/;

/** For a counter of anything, so it also takes words, and status labels of other names. */
export const labelsSayFailed = (labels: Record<string, string>): boolean =>
  Object.entries(labels).some(([label, value]) => {
    if (ERROR_TYPE_LABEL.test(label)) return value !== '';
    if (!STATUS_LABEL.test(label)) return false;
    return /grpc/i.test(label) ? !/^(0|ok|)$/i.test(value) : /^5(\d\d|xx)$|error|fail/i.test(value);
  });
