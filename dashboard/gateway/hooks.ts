import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { Fields } from "../../src/core/values.ts";
import { useStore } from "../store.ts";
import type { Answers, Events } from "./answers.ts";
import { call, connection, listen } from "./connection.ts";

/** Events come in bursts, and one question serves them all. */
const GATHER_MS = 150;

/** The events after which anything that follows from the config and the plugins may differ. */
export const SETUP_CHANGES: (keyof Events)[] = ["config.changed", "plugins.changed"];

export function useEvent<Name extends keyof Events>(name: Name, hear: (payload: Events[Name]) => void): void {
  const hearLatest = useEffectEvent(hear);
  useEffect(() => listen(name, (payload) => hearLatest(payload)), [name]);
}

export interface Query<Answer> {
  data?: Answer;
  error?: Error;
  refresh(): void;
}

/** A method's answer. It is asked again after each of the events `refreshOn`, and after a lost connection. */
export function useQuery<Name extends keyof Answers>(
  method: Name,
  params: Fields = {},
  refreshOn: (keyof Events)[] = [],
): Query<Answers[Name]> {
  const hello = useStore(connection);
  const [question, triggers] = [JSON.stringify(params), refreshOn.join()];
  const [result, setResult] = useState<{ question: string; data?: Answers[Name]; error?: Error }>();
  const askAgain = useRef(() => {});

  useEffect(() => {
    if (!hello) return;
    let [latest, timer] = [0, 0];
    const ask = async (): Promise<void> => {
      const serial = ++latest;
      timer = 0;
      const outcome = await call(method, JSON.parse(question)).then(
        (data) => ({ data }),
        (error: Error) => ({ error }),
      );
      if (serial === latest && connection.get() === hello) setResult({ question, ...outcome });
    };
    const askSoon = (): void => {
      timer ||= window.setTimeout(ask, GATHER_MS);
    };
    const stops = triggers.split(",").map((name) => listen(name as keyof Events, askSoon));
    askAgain.current = ask;
    void ask();
    return () => {
      latest++;
      clearTimeout(timer);
      for (const stop of stops) stop();
    };
  }, [hello, method, question, triggers]);

  return { ...(result?.question === question && result), refresh: () => askAgain.current() };
}

export interface Action {
  isBusy: boolean;
  error?: Error;
  /** What the work said when it succeeded. */
  done?: string;
  run(work: () => Promise<string | void>): Promise<void>;
}

/** Something that the user sets off, and how it is going. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false });
  async function run(work: () => Promise<string | void>): Promise<void> {
    setState({ isBusy: true });
    try {
      setState({ isBusy: false, done: (await work()) ?? undefined });
    } catch (error) {
      setState({ isBusy: false, error: error as Error });
    }
  }
  return { ...state, run };
}
