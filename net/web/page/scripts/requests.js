// The one way to ask the host for anything. A request is kept until its receipt comes, through a
// lost link or a reload, and is sent again after each welcome. The host obeys it only once.

import { randomHex, recall, store } from "./dom.js";
import { code } from "./seat.js";

/** @import {Link} from "./link.js" */
/** @import {Request} from "../../types.js" */

const key = () => `requests ${code}`;

/** @type {Link} */
let link;
/** @type {() => void} */
let changed;
/** @type {(Request & {request: string})[]} */
let unanswered = recall(key(), "sessionStorage").unanswered ?? [];

/**
 * @param {Link} over
 * @param {() => void} redraw
 */
export function connect(over, redraw) {
  [link, changed] = [over, redraw];
}

/** @param {Request} message */
export function ask(message) {
  const request = { ...message, request: randomHex(8) };
  keep([...unanswered, request]);
  transmit(request);
  changed();
}

export function resend() {
  unanswered.forEach(transmit);
}

/**
 * @param {string} id
 * @returns {Request | undefined} the request with this id, unless it was settled earlier
 */
export function settle(id) {
  const request = unanswered.find((each) => each.request === id);
  keep(unanswered.filter((each) => each !== request));
  return request;
}

/** Forgets every unanswered request, since this browser no longer has its seat. */
export function abandon() {
  keep([]);
}

/** @param {...string} types */
export function pending(...types) {
  return unanswered.filter(({ type }) => types.includes(type));
}

/** @param {Request} request */
function transmit(request) {
  if (link.send(request)) link.expectWithin();
}

/** @param {typeof unanswered} requests */
function keep(requests) {
  unanswered = requests;
  store(key(), { unanswered }, "sessionStorage");
}
