// The types that the console's comments name. Those of the API come from its OpenAPI document.

import type { components } from "../clients/typescript/src/schema.js";

type Schemas = components["schemas"];

declare global {
  /** A reply has all of its fields, also those that have a default. */
  type Filled<Value> = Value extends object ? { [Key in keyof Value]-?: Filled<Value[Key]> } : Value;
  type Api<Name extends keyof Schemas> = Filled<Schemas[Name]>;
  type Page<Item> = { items: Item[]; next: string | null };
  /** What an element can be filled with. Whatever is empty or false is left out. */
  type Content = Node | string | number | false | null | undefined | Content[];
  type Route = { id: string; query: URLSearchParams; reload: () => Promise<void> };
}
