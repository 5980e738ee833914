// Loaded on demand. The cartesian bundle runs without `unsafe-eval`.
import Plotly from 'plotly.js/dist/plotly-cartesian.min.js';
import createPlotComponent from 'react-plotly.js/factory';

export { Plotly };
export const Plot = createPlotComponent(Plotly);
