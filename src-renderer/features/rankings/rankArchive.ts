import { useNavigate } from 'react-router-dom';
import { invoke } from '../../ui/bridge';
import { PATHS } from '../../ui/links';
import { toast } from '../../ui/toast';

/**
 * Leads to Rankings, ready to make a data set of a library archive and rank algorithms on it.
 * The server needs the `stored-datasets` capability. An open archive is closed, since it hides
 * the server's screens.
 */
export function useRankArchive(): (archiveId: string) => void {
  const navigate = useNavigate();
  return (archive) => {
    invoke('archives.close', null).then(
      () => navigate(`${PATHS.rankings}?${new URLSearchParams({ archive }).toString()}`),
      (error: unknown) => toast.failure(error),
    );
  };
}
