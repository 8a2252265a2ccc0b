// Numbers, as people read them.

export const count = (number) => number.toLocaleString("en");

export const roughly = (number) =>
  number.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

export const several = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

// Rounded down, so that 100% means all.
export const percent = (share) => `${Math.floor(share * 1000 + 1e-9) / 10}%`;

export function duration(seconds) {
  if (seconds < 1) return `${seconds.toFixed(2)} s`;
  if (seconds < 100) return `${Math.round(seconds)} s`;
  if (seconds < 6000) return `${Math.round(seconds / 60)} min`;
  if (seconds < 200000) return `${(seconds / 3600).toFixed(1)} h`;
  return `${count(Math.round(seconds / 86400))} days`;
}

export function bytes(size) {
  return size < 2 ** 30 ? `${Math.round(size / 2 ** 20)} MiB` : `${+(size / 2 ** 30).toFixed(1)} GiB`;
}

export function moment(date) {
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { dateStyle: isToday ? undefined : "medium", timeStyle: "medium" });
}
