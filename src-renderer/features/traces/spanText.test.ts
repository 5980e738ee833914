import { expect, test } from 'vitest';
import { operationBeside } from './spanText';

test.each([
  ['cartservice', '/shop.v1.CartService/GetCart', 'GetCart'],
  ['frontend', '/shop.v1.CartService/GetCart', 'CartService/GetCart'],
  ['frontend', '/api/v1.2/cart', '/api/v1.2/cart'],
])('beside %s, %s reads %s', (service, operation, expected) => {
  expect(operationBeside({ service, operation })).toBe(expected);
});
