// Reads lines of "NAME VERSION|LICENCE", and fails for a crate that asks more than docs/installing.md says.
import { readFileSync } from 'node:fs';

const permissive = /^(MIT(-0)?|Apache-2.0( WITH LLVM-exception)?|BSD-[23]-Clause|ISC|Zlib|Unicode-3.0)$/;
const listed = /^(symphonia\S* .*\|MPL-2.0|webpki-root\S* .*\|CDLA-Permissive-2.0|epaint_default_fonts .*)$/;

function isPermissive(licence) {
  // The innermost brackets first, each replaced by a licence that is judged as it is.
  const inner = licence.replace(/\(([^()]*)\)/, (_, part) => (isPermissive(part) ? 'MIT' : 'other'));
  if (inner !== licence) return isPermissive(inner);
  return licence.split(/ OR | ?\/ ?/).some((choice) => choice.split(' AND ').every((id) => permissive.test(id)));
}

const crates = readFileSync(0, 'utf8').replaceAll(' (*)', '').split('\n').filter(Boolean);
const others = crates.filter((crate) => !listed.test(crate) && !isPermissive(crate.split('|')[1]));
if (others.length > 0) {
  console.error('docs/installing.md does not allow for these:', [...new Set(others)]);
  process.exit(1);
}
