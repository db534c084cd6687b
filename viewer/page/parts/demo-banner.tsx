import type { JSX } from "preact";

export const DemoBanner = (): JSX.Element => (
  <p class="banner info demo" role="note">
    <strong>This is a demo.</strong> Its sessions are made up, and nothing that you do here is kept. For your own, run{" "}
    <code>hardwon install</code> and work as usual.
  </p>
);
