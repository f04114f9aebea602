type Method = (...args: never[]) => unknown;

export interface LazyLoader<T> {
  (): Promise<T>;
  /** The load, if it has begun. */
  peek(): Promise<T> | undefined;
  clear(): void;
}

/** Imports a module when it is first wanted, and keeps the part that `select` picks. */
export function createLazyRuntimeSurface<Module, T>(
  load: () => Promise<Module>,
  select: (module: Module) => T,
): LazyLoader<T> {
  let loading: Promise<T> | undefined;
  const get = (): Promise<T> => {
    loading ??= load().then(select);
    return loading;
  };
  const clear = (): void => {
    loading = undefined;
  };
  return Object.assign(get, { peek: () => loading, clear });
}

export const createLazyRuntimeModule = <Module>(load: () => Promise<Module>): LazyLoader<Module> =>
  createLazyRuntimeSurface(load, (module) => module);

export const createLazyRuntimeNamedExport = <Module, Key extends keyof Module>(
  load: () => Promise<Module>,
  key: Key,
): LazyLoader<Module[Key]> => createLazyRuntimeSurface(load, (module) => module[key]);

type Late<M extends Method> = (...args: Parameters<M>) => Promise<Awaited<ReturnType<M>>>;

/** A function that loads its module when it is called. */
export function createLazyRuntimeMethod<Module, M extends Method>(
  load: () => Module | Promise<Module>,
  select: (module: Module) => M,
): Late<M> {
  return (async (...args) => select(await load())(...args)) as Late<M>;
}

export const createLazyRuntimeMethodBinder =
  <Module>(load: () => Promise<Module>) =>
  <M extends Method>(select: (module: Module) => M): Late<M> =>
    createLazyRuntimeMethod(load, select);
