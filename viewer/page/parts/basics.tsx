import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { useKeys } from "../keys.ts";
import type { Loading } from "../project.ts";
import { currentRoute, Link, navigate, withQuery } from "../router.tsx";

export type Tone = "good" | "bad" | "warn" | "info" | "plain";

const TONES: Record<string, Tone> = {
  active: "good",
  PASS: "good",
  proposed: "info",
  stale: "warn",
  blocked: "bad",
  FAIL: "bad",
};

export const toneOf = (word: string | number | undefined): Tone => TONES[word ?? ""] ?? "plain";

export function Badge({ tone, children }: { tone?: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`badge ${tone ?? toneOf(String(children))}`}>{children}</span>;
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

/** Renders an answer once it is there, and says so if asking for it failed. */
export function Loaded<T>({
  from: { data, error },
  children,
}: {
  from: Loading<T>;
  children: (data: T) => ComponentChildren;
}): JSX.Element {
  return (
    <>
      {error && (
        <p class="banner bad" role="alert">
          {error}
        </p>
      )}
      {data ? children(data) : !error && <p class="muted">Loading…</p>}
    </>
  );
}

interface CardProps {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, aside, children }: CardProps): JSX.Element {
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Keeps its text in the address, as `q`. */
export function Search({ of, by, q }: { of: string; by: string; q: string }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useKeys({ "/": () => input.current?.focus() });
  return (
    <input
      ref={input}
      type="search"
      class="grow"
      aria-label={`Search ${of}`}
      placeholder={`Search by ${by}`}
      value={q}
      onInput={({ currentTarget }) =>
        navigate(withQuery({ q: currentTarget.value, page: undefined }), { replace: true })
      }
    />
  );
}

interface CheckProps {
  /** Without `onChange` it is a field of a form, by this name. */
  name?: string;
  type?: "checkbox" | "radio";
  checked?: boolean | undefined;
  disabled?: boolean | undefined;
  onChange?(checked: boolean): void;
  children: ComponentChildren;
}

export function Check({ type = "checkbox", onChange, children, ...input }: CheckProps): JSX.Element {
  return (
    <label class="check">
      <input type={type} {...input} onChange={({ currentTarget }) => onChange?.(currentTarget.checked)} />
      {children}
    </label>
  );
}

/** A checkbox that is kept in the address. */
export function Filter({ name, ...check }: CheckProps & { name: string }): JSX.Element {
  const set = (checked: boolean): void =>
    navigate(withQuery({ [name]: checked || undefined, page: undefined, call: undefined }));
  return <Check {...check} onChange={set} />;
}

/** The page's number is in the address, unless the answer gives it. */
export function Pager({ of }: { of: { total: number; size: number; page?: number } }): JSX.Element | null {
  const { total, size, page = currentRoute().query.page } = of;
  const [number, last] = [Number(page ?? 1), Math.ceil(total / size)];
  if (last <= 1 && number === 1) return null;
  const to = (label: string, target: number): JSX.Element =>
    target === number || target < 1 || target > Math.max(last, 1) ? (
      <span class="muted">{label}</span>
    ) : (
      <Link to={withQuery({ page: target, id: undefined })}>{label}</Link>
    );
  return (
    <nav class="pager" aria-label="Paging">
      {to("First", 1)}
      {to("Previous", Math.min(number - 1, last))}
      <span>
        {Math.min((number - 1) * size + 1, total).toLocaleString("en")}–
        {Math.min(number * size, total).toLocaleString("en")} of {total.toLocaleString("en")}
      </span>
      {to("Next", number + 1)}
      {to("Last", last)}
    </nav>
  );
}

const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

export function Ago({ time }: { time: string }): JSX.Element {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const [unit, length] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? [];
  const text =
    unit && length ? new Intl.RelativeTimeFormat("en").format(-Math.trunc(seconds / length), unit) : "just now";
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {text}
    </time>
  );
}
