/** A listener is known by having no peer, since Windows translates the word for its state. */
const IN_NETSTAT =
  /^ *tcp\S* +(?:\d+ +\d+ +)?(?:\*|0\.0\.0\.0|127\.[\d.]+|\[?::1?\]?)[.:](\d+) +(?:\*\.\* +LISTEN|\S+:0 )/gim;

export const portsInNetstat = (text: string): number[] => [...text.matchAll(IN_NETSTAT)].map(([, at]) => Number(at));
