// Published plugins are built for Node 22 or later, and their libraries call this without looking for it.

function withResolvers(): object {
  const settlers = {};
  const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  return { promise, ...settlers };
}

export function supplyNewerBuiltIns(): void {
  if (!("withResolvers" in Promise))
    Object.defineProperty(Promise, "withResolvers", { value: withResolvers, writable: true, configurable: true });
}
