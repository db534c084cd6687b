import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

/* The package's own wrapper starts only asynchronously, and the engine cannot wait. So this calls its binary directly. */

const MAX_MS = 500;
export const TOO_LONG = `it ran for more than ${MAX_MS} ms`;
const MAX_MEMORY_MIB = 32;
const MAX_STACK_BYTES = 128 * 1024;
/** Eval, RegExp, JSON, Proxy, Map and Set, typed arrays, Promise and BigInt. Date, `performance` and WeakRef are left out. */
const INTRINSICS = 0b1_1111_1110;
const NOT_SUPPORTED = 52;

type Binary = { memory: WebAssembly.Memory } & Record<
  | "_initialize"
  | "wasm_malloc"
  | `qjs_${"init2" | "eval" | "call" | "new_string" | "new_host_function" | "execute_pending_job" | "is_job_pending"}`
  | `qjs_${"get_string" | "get_undefined"}`
  | `qjs_set_${"memory_limit" | "max_stack_size" | "interrupt_handler" | "module_loader"}`,
  (...numbers: number[]) => number
>;

/** Compiled with the first facet that runs, which most stores never have. */
let compiled: WebAssembly.Module | undefined;

/**
 * Calls `script`, a function's text, with `answer`, in a QuickJS of its own that has one module, `facet`. What `answer`
 * throws ends the run, and no code in there can catch it.
 */
export function runInQuickJs(script: string, module: string, answer: (asked: string) => string): void {
  compiled ??= new WebAssembly.Module(
    readFileSync(createRequire(import.meta.url).resolve("quickjs-wasi/quickjs.wasm")),
  );
  const words = (): DataView => new DataView(vm.memory.buffer);
  const put = (text: string | Buffer): [at: number, length: number] => {
    const bytes = Buffer.from(text);
    const at = vm.wasm_malloc(bytes.length + 1);
    if (at === 0) throw new Error("out of memory");
    Buffer.from(vm.memory.buffer, at)
      .fill(0, 0, bytes.length + 1)
      .set(bytes);
    return [at, bytes.length];
  };
  const textAt = (at: number): string => {
    const bytes = Buffer.from(vm.memory.buffer, at);
    return bytes.toString("utf8", 0, bytes.indexOf(0));
  };
  const tooLong = new Error(TOO_LONG);
  let deadline = Number.POSITIVE_INFINITY;
  const checkTime = (): number => {
    if (performance.now() > deadline) throw tooLong;
    return 0;
  };
  const env = {
    host_interrupt: checkTime,
    host_get_timezone_offset: () => 0,
    host_promise_rejection: () => {},
    host_module_normalize(base: number, name: number): number {
      if (textAt(base) !== "script") throw new Error("a facet can import nothing");
      return put(textAt(name))[0];
    },
    host_module_load(_name: number, lengthAt: number): number {
      const [at, length] = put(module);
      words().setUint32(lengthAt, length, true);
      return at;
    },
    host_call(_name: number, _length: number, _this: number, _count: number, args: number): number {
      checkTime();
      const asked = vm.qjs_get_string(words().getUint32(args, true));
      if (asked === 0) throw new Error("out of memory");
      return vm.qjs_new_string(...put(answer(textAt(asked))));
    },
  };
  const wasi = {
    ...Object.fromEntries(["close", "fdstat_get", "seek", "write"].map((name) => [`fd_${name}`, () => NOT_SUPPORTED])),
    // Each leaves its buffer as it is.
    clock_time_get: () => 0,
    random_get: () => 0,
  };
  const vm = new WebAssembly.Instance(compiled, { env, wasi_snapshot_preview1: wasi }).exports as Binary;
  vm._initialize();
  vm.qjs_init2(INTRINSICS);
  vm.qjs_set_memory_limit(MAX_MEMORY_MIB * 2 ** 20);
  vm.qjs_set_max_stack_size(MAX_STACK_BYTES);
  vm.qjs_set_interrupt_handler(1);
  vm.qjs_set_module_loader(1);
  const main = vm.qjs_eval(...put(script), put("script")[0], 0);
  const [args] = put(Buffer.alloc(4));
  const host = vm.qjs_new_host_function(...put("host"), 1);
  words().setUint32(args, host, true);
  const run = (): void => {
    vm.qjs_call(main, vm.qjs_get_undefined(), 1, args);
    while (vm.qjs_is_job_pending() && !checkTime()) vm.qjs_execute_pending_job();
  };
  deadline = performance.now() + MAX_MS;
  try {
    // QuickJS asks for the time only between steps, and one step, such as a search in a long text, can take minutes.
    process.getBuiltinModule("node:vm").runInNewContext("run()", { run }, { timeout: MAX_MS + 100 });
  } catch (error) {
    throw performance.now() > deadline ? tooLong : error;
  }
}
