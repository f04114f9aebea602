import pLimit from "p-limit";

export interface TaskResults<Result> {
  results: (Result | undefined)[];
  firstError: unknown;
  hasError: boolean;
}

/** Runs at most `limit` tasks at once. With `errorMode: "stop"`, none is started after one has failed. */
export async function runTasksWithConcurrency<Result>(work: {
  tasks: (() => Promise<Result>)[];
  limit: number;
  errorMode?: "continue" | "stop";
  throwOnError?: boolean;
  onTaskError?(error: unknown, index: number): void;
}): Promise<TaskResults<Result>> {
  const errors: unknown[] = [];
  const limited = pLimit(Math.max(1, Math.floor(work.limit) || 1));
  async function run(task: () => Promise<Result>, index: number): Promise<Result | undefined> {
    if (work.errorMode === "stop" && errors.length > 0) return undefined;
    try {
      return await task();
    } catch (error) {
      errors.push(error);
      work.onTaskError?.(error, index);
      if (work.throwOnError) throw error;
      return undefined;
    }
  }
  const results = await Promise.all(work.tasks.map((task, index) => limited(run, task, index)));
  return { results, firstError: errors[0], hasError: errors.length > 0 };
}
