import { COMMAND_TITLE, type Renderer, type Solid, Terminal } from "../opencode/terminal.ts";

/** The part of opencode 2's terminal API that hardwon uses. */
export interface TuiContext {
  renderer: Renderer;
  location: { directory: string } | undefined;
  theme: { text: { base: unknown; muted: unknown; feedback: { warning: { base: unknown } } } };
  data: {
    session: { root(session: string): string };
    location: { default(): { directory: string }; command: { list(at: unknown): { name: string }[] | undefined } };
  };
  keymap: { layer(layer: () => { mode: "global"; commands: object[] }): void };
  ui: {
    dialog: {
      show(render: () => object, onClose: () => void): void;
      set(options: { size: "large" }): void;
      clear(): void;
      alert(options: { title: string; message: string }): Promise<void>;
    };
    toast: { show(toast: { message: string; variant: string }): void };
    router: { current(): { sessionID?: string } };
    slot(claim: { append: string; render(): object }): void;
  };
}

export function opencode2Terminal(context: TuiContext, solid: Solid): () => void {
  const { ui, data } = context;
  function large<T>(opened: T): T {
    ui.dialog.set({ size: "large" });
    return opened;
  }
  const terminal = new Terminal(
    {
      renderer: context.renderer,
      directory: () => (context.location ?? data.location.default()).directory,
      colour(tone) {
        const { base, muted, feedback } = context.theme.text;
        return { plain: base, bold: base, dim: muted, warning: feedback.warning.base }[tone];
      },
      show: (render, onClose) => large(ui.dialog.show(render, onClose)),
      hide: () => ui.dialog.clear(),
      alert: (title, message) => void large(ui.dialog.alert({ title, message })),
      say: (message, variant) => ui.toast.show({ message, variant }),
      isShown(session) {
        const { sessionID } = ui.router.current();
        return sessionID !== undefined && data.session.root(session) === data.session.root(sessionID);
      },
    },
    solid,
  );
  const run = (argument?: string): void => void terminal.run(argument);
  const slash = { name: "hardwon", arguments: true };
  const command = { id: "hardwon.review", title: COMMAND_TITLE, palette: true, slash, run };
  context.keymap.layer(() => ({ mode: "global", commands: [command] }));
  ui.slot({ append: "prompt.footer.status", render: () => terminal.footer() });
  // The server has a command of the same name for other clients, and the host has no way to leave one out of its menu.
  const served = data.location.command;
  const { list } = served;
  served.list = (at) => list(at)?.filter(({ name }) => name !== slash.name);
  return () => {
    served.list = list;
    terminal.close();
  };
}
