export const AuditPage = (): null => null;
