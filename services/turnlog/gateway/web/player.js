/** Who is signed in on this device. */

const KEY = "turnlog:player";

/** The player's token, and the id that it vouches for. @returns {{token: string, id: string} | null} */
export function player() {
  const token = localStorage.getItem(KEY);
  const id = token && subjectOf(token);
  return token && id ? { token, id } : null;
}

/** @param {string} token */
export function rememberPlayer(token) {
  if (!subjectOf(token)) throw new Error("This sign-in link is damaged. Ask for a new one.");
  localStorage.setItem(KEY, token);
}

export function forgetPlayer() {
  localStorage.removeItem(KEY);
}

/** A JSON Web Token's `sub`. Only the gateway can tell if it is true. @param {string} token */
function subjectOf(token) {
  try {
    const claims = atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(claims, (each) => each.charCodeAt(0));
    return /** @type {string | undefined} */ (JSON.parse(new TextDecoder().decode(bytes)).sub);
  } catch {
    return undefined;
  }
}
