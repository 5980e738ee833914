export const cardsOf = (scope) => scope.locator('.fault-card');
