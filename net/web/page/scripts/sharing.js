// What leaves the page: the table's link, and the finished game.

import { byId, dialog, input, line, make, write } from "./dom.js";
import { ask } from "./requests.js";

/** @param {import("../../types.js").Scene} scene */
export function drawSharing({ room, view, invite }) {
  for (const each of all(".download")) each.hidden = !room.download;
  for (const each of all(".share")) each.hidden = !(room.kept && invite);
  const kept = line(room.kept);
  write("kept", kept);
  write("kept-too", kept);
  byId("keeping").hidden = !view.between_games;
  input("link").value = invite?.url ?? "";
}

/** @param {{name: string, text: string}} file */
export function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(make("a", ""), { href, download: name }).click();
}

/** A copy of the QR code, for a dialog. */
export function qrCode() {
  const qr = /** @type {Element} */ (byId("qr").cloneNode(true));
  for (const copied of [qr, ...qr.children]) copied.removeAttribute("id");
  return qr;
}

/** Only HTTPS has a share sheet and a clipboard, so the link is shown too. */
async function share() {
  const url = input("link").value;
  byId("link-qr").replaceChildren(qrCode());
  write("copied", line("Send this link to your friends."));
  dialog("sharing").showModal();
  input("link").select();
  try {
    if (navigator.share) return await navigator.share({ title: "Play Farkle with me", url });
    await navigator.clipboard.writeText(url);
    write("copied", line("The link is copied. Paste it to your friends."));
  } catch {}
}

/** @param {string} selector @returns {NodeListOf<HTMLElement>} */
function all(selector) {
  return document.querySelectorAll(selector);
}

for (const each of all(".share")) each.onclick = share;
for (const each of all(".download")) each.onclick = () => ask({ type: "download" });
