// News and chat. The page adds to what it has, so nothing goes when the host starts again.

import { byId, paragraph, recall, store } from "./dom.js";
import { code } from "./seat.js";

/** @import {Line} from "../../types.js" */

const MOST_LINES = 200;
const KEY = `log ${code}`;

/** @type {{run: string, last: number, lines: Line[]}} */
const kept = { run: "", last: 0, lines: [], ...recall(KEY, "sessionStorage") };

byId("log").append(...kept.lines.map(paragraph));
new ResizeObserver(([{ target }]) => target.scrollTo(0, target.scrollHeight)).observe(byId("log"));

/**
 * @param {string} run
 * @param {[number, Line][]} numbered
 */
export function catchUp(run, numbered) {
  const fresh = numbered.filter(([number]) => run !== kept.run || number > kept.last);
  if (!fresh.length) return;
  [kept.run, kept.last] = [run, fresh[fresh.length - 1][0]];
  log(fresh.map(([, words]) => words));
}

/** @param {Line[]} lines */
export function log(lines) {
  const box = byId("log");
  const reading = box.scrollHeight - box.scrollTop > box.clientHeight + 40;
  kept.lines = [...kept.lines, ...lines].slice(-MOST_LINES);
  store(KEY, kept, "sessionStorage");
  box.append(...lines.map(paragraph));
  while (box.childElementCount > MOST_LINES) box.firstElementChild?.remove();
  if (!reading) box.scrollTop = box.scrollHeight;
}
