export function count(value: number): string {
  return value.toLocaleString("en-US");
}

export function plural(value: number, one: string, many = `${one}s`): string {
  return `${count(value)} ${value === 1 ? one : many}`;
}

export function proxyCount(value: number): string {
  return plural(value, "proxy", "proxies");
}

/** "3 of 120 proxies" */
export function share(part: number, whole: number): string {
  return `${count(part)} of ${proxyCount(whole)}`;
}

/** "8s", "12m", "3h 5m", "2d 4h". A time ahead of the browser's clock is "0s". */
export function duration(millis: number): string {
  const seconds = Math.max(0, Math.floor(millis / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes === 0) return `${seconds}s`;
  if (hours === 0) return `${minutes}m`;
  if (hours < 24) return `${hours}h ${minutes % 60}m`;
  return `${Math.floor(hours / 24)}d ${hours % 24}h`;
}
