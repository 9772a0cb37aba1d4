// Gives each Mermaid block of a Markdown file to Mermaid's own parser.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

// Mermaid wants a document as soon as it is loaded.
const { window } = new JSDOM("");
Object.assign(globalThis, { window, document: window.document });
const { default: mermaid } = await import("mermaid");

const blocks = [...readFileSync(process.argv[2], "utf8").matchAll(/^```mermaid\n(.*?)^```$/gms)];
if (blocks.length === 0) {
  throw new Error("there are no diagrams");
}
for (const [, diagram] of blocks) {
  await mermaid.parse(diagram);
}
console.log(`${blocks.length} diagrams parse`);
