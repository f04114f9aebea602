export { runTasksWithConcurrency } from "../values/concurrency.ts";
