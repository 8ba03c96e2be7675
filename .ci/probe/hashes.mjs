// Prints the hashes of a wasm build as tests/determinism/hashes.txt has them.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
for (const scalar of ["f32", "f64"]) {
  const hash = BigInt.asUintN(64, instance.exports[`hash_${scalar}`]());
  console.log(scalar, hash.toString(16).padStart(16, "0"));
}
