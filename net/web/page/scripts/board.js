// The parts that are only read: scoreboard, rule card, invitation and ending.

import { smallDice } from "./dice.js";
import { byId, fill, make, paragraph, points, write } from "./dom.js";

/** @import {Card, Scene, Standing, View} from "../../types.js" */

/** Seats in playing order, which a scorekeeper can change. @param {View} view */
export function seats(view) {
  return view.order.length ? view.order : [...view.players.keys()];
}

/** @param {Scene} scene */
export function drawScores({ view, lobby }) {
  const rows = seats(view).map((seat) => standing(view.players[seat], view));
  byId("players").style.setProperty("--count", String(rows.length));
  byId("players").classList.toggle("many", rows.length > 4);
  byId("players").replaceChildren(...rows);
  byId("others").textContent = lobby.others;
  follow(byId("board"), byId("players").querySelector(".playing"));
}

/**
 * Scrolls a box to whoever is playing. `scrollIntoView` would move the whole page too.
 * @param {HTMLElement} box
 * @param {HTMLElement | null} player
 */
export function follow(box, player) {
  if (!player || box.dataset.at === player.textContent) return;
  box.dataset.at = player.textContent ?? "";
  box.scrollTo(
    player.offsetLeft - (box.clientWidth - player.offsetWidth) / 2,
    player.offsetTop - (box.clientHeight - player.offsetHeight) / 2,
  );
}

/**
 * @param {Standing} player
 * @param {View} view
 */
function standing(player, view) {
  const row = make("li", player.playing ? "playing" : "", make("span", "name", player.name));
  row.setAttribute("aria-current", String(player.playing));
  const begun = view.phase !== "lobby";
  row.append(make("span", "score", begun ? points(player.score) : ""));
  const under = make("div", "under", make("small", "", player.notes.filter(Boolean).join(" · ")));
  row.append(under);
  const [banked, hoped] = player.bar;
  if (begun) under.append(fill(make("div", "bar"), banked / view.goal, hoped / view.goal));
  return row;
}

/**
 * @param {Node | string} heading
 * @param {...HTMLElement} cells
 */
export function tableRow(heading, ...cells) {
  return make("tr", "", make("th", "", heading), ...cells);
}

/** A row for each face, to fit a phone. @param {Card} card */
export function drawCard(card) {
  const hands = card.hands.map(({ name, dice, pays }) =>
    tableRow(name, make("td", "", smallDice(dice)), make("td", "", pays)),
  );
  const counts = card.alike.map(({ count }) => make("th", "", `× ${count}`));
  const alike = [1, 2, 3, 4, 5, 6].map((face) => {
    const pays = card.alike.map((row) => make("td", "", row.pays[face - 1]));
    return tableRow(smallDice([face]), ...pays);
  });
  byId("rules-title").textContent = card.title;
  const rules = card.sentences.map((rule) => make("li", "", rule));
  byId("card").replaceChildren(
    make("table", "", ...hands),
    counts.length ? make("table", "", tableRow("Alike", ...counts), ...alike) : "",
    make("ul", "", ...rules),
  );
}

/** @param {NonNullable<Scene["invite"]>} invite */
export function drawInvite({ modules, by_hand }) {
  const strokes = modules.flatMap((row, y) =>
    [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}.5h1` : "")),
  );
  byId("qr").setAttribute("viewBox", `0 0 ${modules.length} ${modules.length}`);
  byId("modules").setAttribute("d", strokes.join(""));
  write("typed", by_hand);
}

/** @param {Scene} scene */
export function drawEnding({ view, review }) {
  const steps = view.podium.map((seat) => {
    const { name, place, winner } = view.players[seat];
    const step = make("li", winner ? "winner" : "", name, make("b", "", String(place)));
    step.style.setProperty("--place", String(place));
    return step;
  });
  const lines = [...view.ending, ...view.next_game].map(paragraph);
  const mine = review.length ? make("ul", "review", ...review.map((it) => make("li", "", it))) : "";
  byId("ending").replaceChildren(make("ol", "podium", ...steps), mine, ...lines);
}
