// Who this browser is at the table. The host knows a seat by its token, whatever name is sent.

import { facts, randomHex, recall, store } from "./dom.js";

/**
 * @typedef {object} Seat
 * @property {string} code of the table that this browser last joined
 * @property {string} token
 * @property {string} name
 * @property {boolean} watch
 * @property {boolean} [left] the player chose to leave, so a reload must not seat them
 * @property {boolean} [known] the host has welcomed this token, under this name
 * @property {boolean} [sheet] it is a score sheet on a server
 * @property {number} [seen] when it was last at this table, on a server
 * @property {[string, string][]} [former] earlier names and their tokens, to get those seats back
 */

const MOST_FORMER = 8;

/** "closed" or "public" on a server, which has many tables. */
export const { server } = document.body.dataset;

// After a handover, the old host's page passes the seat on in the address.
const [place, handed] = location.hash.slice(1).split("?");
export const key = server && bare(place).length === facts.key_length ? bare(place) : "";
export let code = key ? "" : bare(place);

/** @type {Seat} */
export const seat = { token: newToken(), name: "", watch: false, ...recall("name") };
Object.assign(seat, recall(placeOf(code)));

if (server && code) {
  // Its four letters and its link lead to the same seat.
  if (seat.code?.startsWith(code)) code = seat.code;
  else if (code.startsWith(seat.code)) seat.code = code;
  useCode(code);
} else if (handed) {
  const { name = "", token = seat.token, watch } = Object.fromEntries(new URLSearchParams(handed));
  remember({ code, name, token, watch: watch === "true", left: false });
  useCode(code);
}

export function newToken() {
  return randomHex(facts.token_bytes);
}

/** A code as the host reads it, so that however it is typed it has one seat. @param {string} typed */
export function bare(typed) {
  const decoded = new URLSearchParams(`=${typed}`).get("") ?? "";
  const text = decoded
    .normalize("NFKC")
    .toUpperCase()
    .replaceAll(/[^A-Z0-9]/g, "");
  const [letters, secret] = split(text);
  if (secret && (!server || text.length === facts.key_length)) return text;
  return letters.replaceAll(/./g, (each) => facts.meant[each] ?? each) + secret;
}

/** A server's table's letters, and any secret after them. @param {string} table */
export function split(table) {
  return [table.slice(0, facts.code_length), table.slice(facts.code_length)];
}

/** Where the seat at this table is stored. @param {string} table */
export function placeOf(table) {
  return server ? `seat ${split(table)[0]}` : "seat";
}

/** The code stays in the address, for a reload. @param {string} typed */
export function useCode(typed) {
  code = bare(typed);
  const spelt = server ? split(code).filter(Boolean).join("-") : code;
  history.replaceState(null, "", code ? `#${spelt}` : "/");
}

/** @param {Partial<Seat>} changes */
export function remember(changes) {
  store(placeOf(code), Object.assign(seat, changes));
  if (server && !seat.watch) store("name", { name: seat.name });
}

export function hasSeatHere() {
  return seat.code === code && Boolean(seat.name) && !seat.left;
}

/**
 * A new name, or watching, needs a new token: with the old one the host gives back the old seat.
 * @param {Seat} was @param {string} name @param {boolean} watch
 */
export function choose(was, name, watch) {
  let { token, former = [] } = was;
  if (was.known && (watch || !sameName(name, was.name))) {
    const others = former.filter(([, each]) => each !== token).slice(-MOST_FORMER);
    former = [...others, [was.name, token]];
    token = newToken();
  }
  if (!watch) token = former.find(([each]) => sameName(each, name))?.[1] ?? token;
  return { name, watch, token, former, known: false, left: false };
}

/** @param {{url: string, name: string, token: string, watch?: boolean}} move */
export function follow({ url, name, token, watch = false }) {
  const passed = new URLSearchParams({ name, token, watch: String(watch) });
  location.replace(`${url.includes("#") ? url : `${url}#`}?${passed}`);
}

/** The host's `casefold`, which keeps a Turkish ı apart from i. @param {string} name */
function nameKey(name) {
  const tidy = name.normalize().replaceAll(/\s+/g, " ").toLowerCase();
  return tidy.replaceAll(/[^ı]/gu, (letter) => letter.toUpperCase());
}

/** @param {string} one @param {string} other */
export function sameName(one, other) {
  return nameKey(one) === nameKey(other);
}
