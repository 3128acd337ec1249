// Verifies or signs A2A cards with the official JavaScript SDK.
// The arguments and answers are described in xtask/src/interop/cards/sdk.rs.

import { readFileSync, writeFileSync } from "node:fs";
import { generateAgentCardSignature, verifyAgentCardSignature } from "@a2a-js/sdk";
import { exportJWK, generateKeyPair } from "jose";

/** @import { AgentCard } from "@a2a-js/sdk" */
/** @import { JWK } from "jose" */

const NO_VALID_SIGNATURE = "No valid signatures found on agent card.";

// The SDK logs each signature that does not hold, and stdout is for the answers.
console.debug = console.error;

/**
 * The raw JSON, because the SDK's own reading of a card loses `securitySchemes`.
 * @param {string} path
 * @returns {AgentCard}
 */
function read(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}

/**
 * Says why no signature on a card holds, if none does.
 * @param {JWK} jwk
 * @param {string} path
 * @returns {Promise<string | null>}
 */
async function verify(jwk, path) {
  const verifier = verifyAgentCardSignature((kid) =>
    kid === jwk.kid ? Promise.resolve(jwk) : Promise.reject(new Error(`unknown key ${kid}`)),
  );
  try {
    await verifier(read(path));
    return null;
  } catch (error) {
    if (error instanceof Error && error.message === NO_VALID_SIGNATURE) {
      return error.message;
    }
    throw error;
  }
}

/**
 * Makes a key, writes its public half to a file, and returns what signs with it.
 * @param {string} alg
 * @param {string} jwkFile
 * @returns {Promise<(card: AgentCard) => Promise<AgentCard>>}
 */
async function newSigner(alg, jwkFile) {
  const { privateKey, publicKey } = await generateKeyPair(alg);
  const kid = `js-${alg}`;
  writeFileSync(jwkFile, JSON.stringify({ ...(await exportJWK(publicKey)), kid }));
  return generateAgentCardSignature(privateKey, { alg, kid, typ: "JOSE" });
}

/**
 * Gives one answer for each card that the arguments name.
 * @param {string[]} args
 * @returns {Promise<unknown[]>}
 */
async function answers([action, ...rest]) {
  if (action === "verify") {
    const [jwkFile, ...paths] = rest;
    /** @type {JWK} */
    const jwk = JSON.parse(readFileSync(jwkFile, "utf8"));
    return Promise.all(paths.map((path) => verify(jwk, path)));
  }
  if (action === "sign") {
    const [alg, jwkFile, ...paths] = rest;
    const sign = await newSigner(alg, jwkFile);
    return Promise.all(paths.map((path) => sign(read(path))));
  }
  throw new Error("usage: cards.js (verify JWK | sign ALGORITHM JWK) CARD...");
}

for (const answer of await answers(process.argv.slice(2))) {
  console.log(JSON.stringify(answer));
}
