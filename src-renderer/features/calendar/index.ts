export const FaultCalendarPage = (): null => null;
