import { text } from "node:stream/consumers";
import { Parser } from "@asyncapi/parser";

const { document, diagnostics } = await new Parser().parse(await text(process.stdin));
const errors = diagnostics.filter((each) => each.severity === 0);
console.log(JSON.stringify({ channels: document?.channels().length, errors: errors.slice(0, 5) }));
