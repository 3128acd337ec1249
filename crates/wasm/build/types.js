// Writes npm/src/generated/ from the JSON Schemas.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { compile } from "json-schema-to-typescript";

/** @import { JSONSchema } from "json-schema-to-typescript" */

/** The files of our own formats, each with the name of its type. */
const FORMATS = { deployment: "Deployment", layers: "Layers", request: "RequestFile", requirements: "Requirements" };

/**
 * The documents that may be given as an object. None of them is ever signed or digested.
 * @type {Record<string, string>}
 */
const OBJECTS = { ...FORMATS, handling: "object", jwk: "object" };

/** The arguments that are strings in the schema, and may be more in JavaScript. */
const WIDER = { delivered: "Date | string", now: "Date | string", seed: "Data" };

const BYTES = "#/$defs/Bytes";

/** @type {(reference?: string) => string} */
const nameIn = (reference = "") => reference.replace("#/$defs/", "");

/**
 * A definition's name as the generator spells it, with a capital after each digit.
 * @type {(name: string) => string}
 */
const typeName = (name) => name.replaceAll(/\d[a-z]/gu, (pair) => pair.toUpperCase());

/** @type {(types: string, file: string) => string} */
const typesFrom = (types, file) => `type { ${types} } from "./${file}.js";\n`;

/**
 * @param {JSONSchema} schema
 * @param {string} title
 * @returns {Promise<string>}
 */
async function declarations(schema, title) {
  // The generator would copy a definition wherever a reference to it has a description, and lose its name.
  const named = JSON.parse(JSON.stringify(schema), (key, value) => {
    // An editor's `$schema` member is of no use in code, and would make the type accept any name.
    if (key === "patternProperties" && "^\\$schema$" in value) return;
    // A union that takes anything would be dropped, with its name.
    if (key === "anyOf") return Array.from(value, (one) => (one === true ? { tsType: "unknown" } : one));
    if (typeof value?.$ref !== "string") return value;
    return { description: value.description, tsType: typeName(nameIn(value.$ref)) };
  });
  const options = { additionalProperties: false, bannerComment: "", unreachableDefinitions: true };
  const types = await compile({ ...named, title }, title, { ...options, customName: (_, key) => key });
  // These lines would stand in each type's description.
  return types.replaceAll(/^ \*\n \* This interface was referenced by .*\n.*\n/gmu, "");
}

/**
 * Retypes the members of a request or answer that travel as bytes, and returns the form of each.
 * @param {JSONSchema} record
 * @param {(name: string) => string} typeOf
 * @returns {Record<string, string>}
 */
function retypeDocuments({ properties = {} }, typeOf) {
  /** @type {Record<string, string>} */
  const forms = {};
  for (const [name, member] of Object.entries(properties)) {
    const isList = [member.items].flat()[0]?.$ref === BYTES;
    if (!isList && member.$ref !== BYTES) continue;
    const single = Object.hasOwn(OBJECTS, name) ? "bytes or object" : "bytes";
    forms[name] = isList ? "list" : single;
    properties[name] = { description: member.description, tsType: typeOf(name) + (isList ? "[]" : "") };
  }
  return forms;
}

/**
 * @param {JSONSchema} request
 * @returns {void}
 */
function widenArguments({ properties = {} }) {
  for (const [name, tsType] of Object.entries(WIDER)) {
    if (Object.hasOwn(properties, name)) properties[name] = { description: properties[name]?.description, tsType };
  }
}

/**
 * @param {JSONSchema} schema
 * @returns {Promise<Record<string, string>>} The text of each file, by its name.
 */
async function operationFiles(schema) {
  /** @type {Record<string, Record<string, string>>} */
  const documents = {};
  const { $defs: definitions, properties: operations = {} } = schema;
  for (const [name, operation] of Object.entries(operations)) {
    const { request, answer } = operation.properties ?? {};
    documents[name] = retypeDocuments(definitions[nameIn(request?.$ref)], (member) =>
      Object.hasOwn(OBJECTS, member) ? `${OBJECTS[member]} | Data` : "Data",
    );
    retypeDocuments(definitions[nameIn(answer?.$ref)], () => "Bytes");
    widenArguments(definitions[nameIn(request?.$ref)]);
    operation.required = ["request", "answer"];
  }
  delete definitions.Bytes;
  const types = await declarations({ ...schema, required: Object.keys(operations) }, "Operations");
  const formats = Object.entries(FORMATS).map(([file, type]) => typesFrom(type, file));
  const answers = Object.keys(definitions).filter((name) => !name.endsWith("Request"));
  const shown = [typesFrom(typeName(answers.join(", ")), "operations"), ...formats];
  const table = `Record<keyof import("./operations.js").Operations, Record<string, string>>`;
  return {
    documents: `export const DOCUMENTS: ${table} = ${JSON.stringify(documents)};\n`,
    operations: [typesFrom("Bytes, Data", "../encoding"), ...formats].map((line) => `import ${line}`).join("") + types,
    public: shown.map((line) => `export ${line}`).join(""),
  };
}

/**
 * @param {string} schemas The folder of the schemas.
 * @returns {Promise<void>}
 */
export async function writeTypes(schemas) {
  /** @type {(name: string) => Promise<JSONSchema>} */
  const read = async (name) => JSON.parse(await readFile(join(schemas, `${name}.schema.json`), "utf8"));
  const formats = Object.entries(FORMATS).map(async ([name, type]) => [
    name,
    await declarations(await read(name), type),
  ]);
  const files = [...Object.entries(await operationFiles(await read("operations"))), ...(await Promise.all(formats))];
  await Promise.all(files.map(([name, text = ""]) => writeFile(`npm/src/generated/${name}.ts`, text)));
}
