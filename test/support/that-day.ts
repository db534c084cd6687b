/* Preloaded into a command, to run it on the day that a frozen store was written: threads and evidence expire. */
const shift = Number(process.env.THAT_DAY) - Date.now();
const now = Date.now;
Date.now = () => now() + shift;
