import type { App } from './inventory';
import {
  amount,
  currency,
  debug,
  error,
  info,
  order,
  product,
  shopper,
  warning,
  type Line,
} from './logLines';

/** The ways in which a call ends, as gRPC and as a span report them. */
export const OK = { index: 0, grpc: 0, http: 0, reason: '' } as const;
export const TIMED_OUT = { index: 1, grpc: 4, http: 504, reason: 'DeadlineExceeded' } as const;
export const INTERNAL = { index: 2, grpc: 13, http: 500, reason: 'Internal' } as const;
export const UNAVAILABLE = { index: 3, grpc: 14, http: 503, reason: 'Unavailable' } as const;
export const STATUSES = [OK, TIMED_OUT, INTERNAL, UNAVAILABLE] as const;
export type Status = (typeof STATUSES)[number];

/** A failed call ends the operation that made it, unless it is optional. */
export interface Call {
  operation: Operation;
  optional: boolean;
}

export interface Operation {
  app: App;
  name: string;
  /** Mean time spent in the service's own code. */
  workMicros: number;
  /** Mean round trip through the client library, both sidecars and the network. */
  transitMicros: number;
  requestBytes: number;
  responseBytes: number;
  steps: readonly (Call | Line)[];
}

const call = (operation: Operation): Call => ({ operation, optional: false });
const attempt = (operation: Operation): Call => ({ operation, optional: true });
const repeat = <T>(count: number, ...items: T[]): T[] =>
  Array.from({ length: count }, () => items).flat();

const service =
  (app: App, prefix: string, transitMicros: number, requestBytes: number) =>
  (
    method: string,
    workMicros: number,
    responseBytes: number,
    ...steps: (Call | Line)[]
  ): Operation => ({
    app,
    name: prefix + method,
    workMicros,
    transitMicros,
    requestBytes,
    responseBytes,
    steps,
  });

const redis = service('redis-cart', 'redis-cart/', 750, 80);
const cart = service('cartservice', '/hipstershop.CartService/', 2300, 160);
const catalog = service('productcatalogservice', '/hipstershop.ProductCatalogService/', 1850, 130);
const money = service('currencyservice', '/hipstershop.CurrencyService/', 2000, 140);
const recommendation = service(
  'recommendationservice',
  '/hipstershop.RecommendationService/',
  2200,
  170,
);
const shipping = service('shippingservice', '/hipstershop.ShippingService/', 2200, 160);
const payment = service('paymentservice', '/hipstershop.PaymentService/', 2200, 160);
const email = service('emailservice', '/hipstershop.EmailService/', 2200, 360);
const checkout = service('checkoutservice', '/hipstershop.CheckoutService/', 3000, 270);
const frontend = service('frontend', '/hipstershop.FrontendService/', 0, 170);

const readKey = call(redis('HGET', 60, 125));
const writeKey = call(redis('HSET', 80, 10));

const getCart = cart(
  'GetCart',
  680,
  100,
  info((key) => `reading the cart of ${shopper(key)}`),
  readKey,
);
const addItem = cart(
  'AddItem',
  430,
  60,
  info((key) => `putting ${product(key)} in the cart of ${shopper(key)}`),
  readKey,
  writeKey,
);
const emptyCart = cart(
  'EmptyCart',
  680,
  60,
  info((key) => `clearing the cart of ${shopper(key)}`),
  writeKey,
);
const getProduct = catalog('GetProduct', 18, 200);
const listProducts = catalog('ListProducts', 24, 1450);
const listCurrencies = money('GetSupportedCurrencies', 1500, 190, info('listing known currencies'));
const convert = money('Convert', 950, 65, info('price converted'));
const recommend = recommendation(
  'ListRecommendations',
  1900,
  115,
  call(listProducts),
  info((key) => `suggesting five products to go with ${product(key)}`),
);
const getQuote = shipping('GetQuote', 86, 75, info('quote asked for'), info('quote worked out'));
const shipOrder = shipping(
  'ShipOrder',
  92,
  80,
  info('shipment asked for'),
  info((key) => `parcel booked for order ${order(key)}`),
);
const charge = payment(
  'Charge',
  1350,
  105,
  info('checking card details'),
  info((key) => `charged ${amount(key)} ${currency(key)}`),
);
const confirm = email(
  'SendOrderConfirmation',
  1300,
  60,
  info((key) => `confirmation queued for order ${order(key)}`),
);

const priceItems = (count: number): Call[] => repeat(count, call(getProduct), call(convert));
const suggestions = [call(recommend), ...repeat(5, call(getProduct))];

const placeOrder = (items: number): Operation =>
  checkout(
    'PlaceOrder',
    1500,
    290,
    info((key) => `checking out ${shopper(key)} in ${currency(key)}`),
    call(getCart),
    ...priceItems(items),
    call(getQuote),
    call(convert),
    call(charge),
    info((key) => `payment accepted for order ${order(key)}`),
    call(shipOrder),
    call(emptyCart),
    attempt(confirm),
    info((key) => `order ${order(key)} is complete`),
  );

const PAGE_BEGUN = debug('page request received');
const PAGE_SENT = debug('page sent');
// The deployment has no ad service, so healthy pages carry this warning too.
const NO_ADS = warning('no advertisement to show');

const page = (name: string, bytes: number, title: Line, ...steps: (Call | Line)[]): Operation =>
  frontend(`${name}Grpc`, 450, bytes, PAGE_BEGUN, title, ...steps, PAGE_SENT);

const homePage = page(
  'Home',
  1900,
  info('showing the shop window'),
  call(listCurrencies),
  call(listProducts),
  call(getCart),
  ...repeat(9, call(convert)),
  debug('platform banner: local'),
  NO_ADS,
);
const productPage = page(
  'Product',
  900,
  debug((key) => `showing product ${product(key)}`),
  call(getProduct),
  call(listCurrencies),
  call(getCart),
  call(convert),
  ...suggestions,
  NO_ADS,
);
const addToCartPage = page(
  'AddToCart',
  60,
  debug((key) => `shopper picked ${product(key)}`),
  call(getProduct),
  call(addItem),
);
const cartPage = (items: number): Operation =>
  page(
    'ViewCart',
    950,
    debug('showing the cart'),
    call(listCurrencies),
    call(getCart),
    ...suggestions,
    call(getQuote),
    call(convert),
    ...priceItems(items),
  );
const orderPage = (items: number): Operation =>
  page(
    'PlaceOrder',
    1100,
    debug('submitting an order'),
    call(placeOrder(items)),
    info((key) => `thanked the shopper for order ${order(key)}`),
    ...suggestions,
    call(listCurrencies),
  );

export const PROBED_PAGES = { 'front page': homePage, checkout: orderPage(1) };

/** The request mix. Traffic deals it out again and again, shuffled each time. */
export const DECK: readonly Operation[] = [
  ...repeat(26, productPage),
  ...repeat(6, homePage, addToCartPage),
  ...repeat(2, cartPage(0), cartPage(4)),
  ...repeat(4, cartPage(1), cartPage(2)),
  orderPage(1),
  orderPage(4),
];

const callsIn = ({ steps }: Operation): number =>
  steps.reduce((sum, step) => sum + ('operation' in step ? callsIn(step.operation) : 0), 1);

export const MAX_CALLS = Math.max(...DECK.map(callsIn));

/** What a caller logs when a call fails. It knows the status and nothing of the cause. */
export function failureLine({ operation, optional }: Call, status: Status): Line {
  return (optional ? warning : error)(`call to ${operation.name} failed: ${status.reason}`);
}
