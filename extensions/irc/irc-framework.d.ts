/** The part of the library that is used here. It ships no types. */
declare module "irc-framework" {
  export interface PrivateMessage {
    nick: string;
    ident: string;
    hostname: string;
    target: string;
    message: string;
    tags: Record<string, string | undefined>;
  }

  interface Events {
    registered: [];
    privmsg: [PrivateMessage];
    pong: [{ message: string }];
    "nick in use": [];
    "nick invalid": [];
    "irc error": [{ error: string; reason?: string; nick?: string; channel?: string }];
    "socket close": [error: Error | false | undefined];
  }

  interface Lines {
    use(handler: (command: string, message: unknown, line: string, client: Client, next: () => void) => void): void;
  }

  export class Client {
    user: { nick: string };
    network: { isChannelName(name: string): boolean };
    use(middleware: (client: Client, lines: Lines) => void): void;
    connect(options: Record<string, unknown>): void;
    on<Name extends keyof Events>(name: Name, listener: (...args: Events[Name]) => void): this;
    join(channel: string, key?: string): void;
    say(target: string, text: string): void;
    ping(token: string): void;
    quit(): void;
  }
}
