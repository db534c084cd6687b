import type { SQLInputValue } from "node:sqlite";
import type { Database, Statement } from "./sqlite-api.ts";

interface BunStatement extends Omit<Statement, "get"> {
  get(...values: SQLInputValue[]): ReturnType<Statement["get"]> | null;
  finalize(): void;
}

interface BunDatabase {
  readonly inTransaction: boolean;
  run(sql: string): void;
  prepare(sql: string): BunStatement;
  close(): void;
}

interface BunSqlite {
  Database: new (address: string, options?: { readonly: true }) => BunDatabase;
}

/** Up to a semicolon that is not quoted. The store has no triggers, whose bodies would hold some. */
const STATEMENT = /(?:'[^']*'|"[^"]*"|[^;])+/g;

/** For Bun 1.3, as in opencode 1.18, which has `bun:sqlite` and no `node:sqlite`. */
export function connectInBun(address: string, readOnly: boolean): Database {
  const { Database } = process.getBuiltinModule("bun:sqlite") as unknown as BunSqlite;
  const database = new Database(address, readOnly ? { readonly: true } : undefined);
  const statements: BunStatement[] = [];
  return {
    get isTransaction() {
      return database.inTransaction;
    },
    exec(sql) {
      // Given several statements, Bun reports the failure of the last one only.
      for (const one of sql.match(STATEMENT) ?? []) if (one.trim()) database.run(one.trim());
    },
    prepare(sql) {
      const statement = database.prepare(sql);
      statements.push(statement);
      return {
        all: (...values) => statement.all(...values),
        get: (...values) => statement.get(...values) ?? undefined,
        run: (...values) => statement.run(...values),
      };
    },
    close() {
      // While a statement lives, Bun keeps the file open, and its locks with it.
      for (const statement of statements.splice(0)) statement.finalize();
      database.close();
    },
  };
}
