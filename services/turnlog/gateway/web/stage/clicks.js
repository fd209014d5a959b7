/** Which of the legal commands a run of clicks allows. Each click is the key of a piece. */

/**
 * @typedef {object} Option
 * @property {Json} command
 * @property {number} place In `legal`.
 * @property {string[][]} paths
 * @property {Option} [after] For a sequel: the tentative option that goes first, and has that place.
 */

/** The keys that could follow these clicks towards an option. @param {Option} option @param {string[]} chosen */
export function nextKeys({ paths }, chosen) {
  return paths
    .filter((path) => begins(path, chosen))
    .flatMap((path) => path.slice(chosen.length, chosen.length + 1));
}

/** The options that these clicks still allow. @param {Option[]} options @param {string[]} chosen */
export function fitting(options, chosen) {
  if (!chosen.length) return options;
  return options.filter(({ paths }) => paths.some((path) => begins(path, chosen)));
}

/** The option that these clicks spell, if they allow no other. @param {Option[]} options @param {string[]} chosen */
export function spelt(options, chosen) {
  const [only, ...others] = chosen.length ? fitting(options, chosen) : [];
  return only && !others.length && isSpelt(only, chosen) ? only : undefined;
}

/** Whether the option needs no more clicks. @param {Option} option @param {string[]} chosen */
export function isSpelt({ paths }, chosen) {
  if (!chosen.length) return !paths.length;
  return paths.some((path) => path.length === chosen.length && begins(path, chosen));
}

/** Why a click on this key did nothing, where the table knows no better reason.
 * @param {string} key @param {Option[]} options @param {string[]} chosen @param {string | null} [prompt] */
export function usualObstacle(key, options, chosen, prompt) {
  if (chosen.length)
    return "it does not go with what you have picked. Pick something dashed, or cancel.";
  if (options.some(({ paths }) => paths.flat().includes(key)))
    return "first pick something that is ringed.";
  return `not now. ${prompt ?? "Pick something that is ringed, or a button."}`;
}

/** @param {string[]} path @param {string[]} start */
function begins(path, start) {
  return start.every((key, index) => path[index] === key);
}
