import { graphOn } from '../support/graph';

export const TOPOLOGY = '/dataMonitor/topology';

export const serviceGraph = (page) => graphOn(page, 'Graph of the services');
