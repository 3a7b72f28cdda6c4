// Writes the types for the dashboard's and the example's operations, checked against the schema.
import { readFile, writeFile } from "node:fs/promises";
import { codegen } from "@graphql-codegen/core";
import * as documentNodes from "@graphql-codegen/typed-document-node";
import * as schemaTypes from "@graphql-codegen/typescript";
import * as operationTypes from "@graphql-codegen/typescript-operations";
import { parse } from "graphql";

const read = async (path) => parse(await readFile(new URL(path, import.meta.url), "utf8"));

async function generate(folder) {
  const types = await codegen({
    filename: "generated.ts",
    schema: await read("../schema.graphqls"),
    documents: [{ document: await read(`${folder}/operations.graphql`) }],
    pluginMap: { schemaTypes, operationTypes, documentNodes },
    plugins: [{ schemaTypes: {} }, { operationTypes: {} }, { documentNodes: {} }],
    config: {
      scalars: { Date: "string", DateTime: "string" },
      avoidOptionals: { field: true },
      disableDescriptions: true,
      enumsAsTypes: true,
      onlyOperationTypes: true,
      skipTypename: true,
      useTypeImports: true,
    },
  });
  const notice = "// Generated from operations.graphql and the schema by `make web-build`. Do not edit.\n";
  await writeFile(new URL(`${folder}/generated.ts`, import.meta.url), `${notice}${types}\n`);
}

await generate("src/dashboard/api");
await generate("../examples/check-in/src");
