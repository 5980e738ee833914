export const EvaluationsPage = (): null => null;
export const EvaluationPage = (): null => null;
