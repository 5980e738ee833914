import { Failure, hasCode } from '@contract/failure';
import { queryFailures } from '@contract/query/failures';
import { usePrefetchQuery } from '@tanstack/react-query';
import { useMemo, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { callQuery, useCall } from '../../ui/bridge';
import { AnswerGaps, RangeView } from '../../ui/incomplete/Narrowing';
import { useRefreshHold } from '../../ui/refreshHold';
import { useSource } from '../../ui/source';
import { Empty } from '../../ui/states';
import { useRange } from '../../ui/useRange';
import { useUrlParams } from '../../ui/useUrlParams';
import { DetailPanel } from './DetailPanel';
import { Facets } from './Facets';
import { Overview } from './Overview';
import { addressFromParams, filterFromParams, NO_ADDRESS } from './params';
import { Results } from './Results';
import { SearchBar } from './SearchBar';
import { UntimedNote } from './UntimedNote';
import { useFollow } from './useFollow';
import { useServiceFallback } from './useServiceFallback';

export function QueryTab(): JSX.Element {
  const { t } = useTranslation('logs');
  const source = useSource().ref;
  const { searchRange } = useRange();
  const [params, changeParams] = useUrlParams();
  const filter = useMemo(() => filterFromParams(params, searchRange), [params, searchRange]);
  const address = addressFromParams(params);
  // The engine then searches while the screen renders, and not only afterwards.
  usePrefetchQuery(callQuery('logs.search', { source, filter }));
  const search = useCall('logs.search', { source, filter }, { keepPrevious: true });
  const isBadRegex = hasCode(search.error, 'invalid-regex');
  const isBadQuery = search.error instanceof Failure && search.error.code in queryFailures;
  const isRefused = isBadRegex || isBadQuery;
  const follow = useFollow(searchRange, search.isFetching || isRefused || address !== null);
  useRefreshHold(address !== null);
  useServiceFallback(search.isPlaceholderData ? undefined : search.data);

  const openRow = (position: number): void => {
    // A position belongs to the range on screen, which lags the address while a search runs.
    const shown = search.data?.filter.range ?? searchRange;
    const isBehind = shown.start !== searchRange.start || shown.end !== searchRange.end;
    const back = { from: shown.start, to: shown.end, follow: follow.isOn ? shown.end : null };
    changeParams({ ...NO_ADDRESS, row: position, ...(isBehind && back) }, { replace: true });
  };

  return (
    <>
      <SearchBar
        filter={filter}
        error={search.error}
        follow={follow}
        hasRows={Boolean(search.data?.total)}
      />
      <AnswerGaps query={search} ways={['range', 'service']} />
      {isRefused ? (
        <Empty
          icon={isBadRegex ? 'regex' : 'filter'}
          title={t('search.refused')}
          hint={t(isBadRegex ? 'search.badRegexHint' : 'search.badQueryHint')}
        />
      ) : (
        <RangeView query={search} ways={['range', 'service']}>
          {(found) => (
            <div className="log-body grow" aria-busy={search.isPlaceholderData}>
              <Facets search={found} chosen={filter} />
              <div className="stack grow">
                <Overview search={found} changeParams={changeParams} />
                <UntimedNote />
                <Results search={found} follow={follow} onOpen={openRow} />
              </div>
            </div>
          )}
        </RangeView>
      )}
      {address && (
        <DetailPanel
          filter={filter}
          address={address}
          onClose={() => changeParams(NO_ADDRESS, { replace: true })}
        />
      )}
    </>
  );
}
