import { queueSizes } from "../channels/status.ts";
import type { Host } from "../host/host.ts";
import { VERSION } from "../host/versions.ts";
import { pluginsOf } from "../plugins/manager.ts";
import { type PluginRecord, recordOf } from "../plugins/record.ts";

type Sample = [value: number, labels?: Record<string, string>];
type Metric = [name: string, help: string, samples: Sample[]];

/** All figures in Prometheus's text format. They are read from what is counted anyway, so they cost nothing unscraped. */
export async function metricsOf(host: Host, storeAnswers: boolean): Promise<string> {
  const plugins = pluginsOf(host).list().map(recordOf);
  const each = (read: (plugin: PluginRecord) => number | undefined): Sample[] =>
    plugins.filter(({ enabled }) => enabled).map((plugin) => [read(plugin) ?? 0, { plugin: plugin.id }]);
  const queues = storeAnswers ? Object.entries(await queueSizes(host)) : [];
  const { user, system } = process.cpuUsage();
  const metrics: Metric[] = [
    ["pulseclaw_info", "The release that runs.", [[1, { version: VERSION }]]],
    ["pulseclaw_plugin_up", "Whether the plugin is loaded.", each(({ status }) => Number(status === "loaded"))],
    ["pulseclaw_plugin_calls_total", "Calls into the plugin.", each(({ stats }) => stats?.calls)],
    ["pulseclaw_plugin_errors_total", "Calls that failed or timed out.", each(({ stats }) => stats?.errors)],
    ["pulseclaw_plugin_call_seconds_total", "Time in those calls.", each(({ stats }) => stats && stats.totalMs / 1000)],
    ["pulseclaw_plugin_warnings", "Warnings that status shows.", each(({ warnings }) => warnings.length)],
    ["pulseclaw_store_up", "Whether the store answers.", [[Number(storeAnswers)]]],
    ["pulseclaw_queue_messages", "Stored messages, of all gateways.", queues.map(([queue, size]) => [size, { queue }])],
    ["process_cpu_seconds_total", "CPU time of the gateway's process.", [[(user + system) / 1e6]]],
    ["process_resident_memory_bytes", "Memory of the gateway's process.", [[process.memoryUsage.rss()]]],
    ["process_start_time_seconds", "When the gateway's process started.", [[performance.timeOrigin / 1000]]],
  ];
  return `${metrics.flatMap(linesOf).join("\n")}\n`;
}

function linesOf([name, help, samples]: Metric): string[] {
  const values = samples.map(([value, labels = {}]) => {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}=${quoted(text)}`);
    return `${name}${pairs.length > 0 ? `{${pairs.join(",")}}` : ""} ${value}`;
  });
  return [`# HELP ${name} ${help}`, `# TYPE ${name} ${name.endsWith("_total") ? "counter" : "gauge"}`, ...values];
}

const quoted = (text: string): string => `"${text.replaceAll(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
