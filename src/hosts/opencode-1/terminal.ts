import type { TuiPluginApi } from "@opencode-ai/plugin/tui";
import { COMMAND_TITLE, type Solid, Terminal } from "../opencode/terminal.ts";

export type TuiApi = TuiPluginApi;

const COLOURS = { plain: "text", bold: "text", dim: "textMuted", warning: "warning" } as const;

export function opencode1Terminal(api: TuiApi, solid: Solid): void {
  const { dialog, DialogAlert, toast } = api.ui;
  const terminal = new Terminal(
    {
      renderer: api.renderer,
      directory: () => api.state.path.directory,
      colour: (tone) => api.theme.current[COLOURS[tone]],
      show(render, onClose) {
        dialog.replace(render, onClose);
        dialog.setSize("large");
      },
      hide: () => dialog.clear(),
      alert(title, message) {
        dialog.replace(() => DialogAlert({ title, message }));
        dialog.setSize("large");
      },
      say: (message, variant) => toast({ message, variant }),
    },
    solid,
  );
  const run = (): void => void terminal.run();
  api.keymap.registerLayer({
    commands: [{ name: "hardwon.review", title: COMMAND_TITLE, namespace: "palette", slashName: "hardwon", run }],
  });
  const footer = (): object => terminal.footer();
  api.slots.register({ slots: { home_prompt_right: footer, session_prompt_right: footer } });
  api.lifecycle.onDispose(() => terminal.close());
}
