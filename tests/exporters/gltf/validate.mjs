// node validate.mjs DIRECTORY: fails if Khronos's validator has an error or a warning for a .glb there.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import validator from 'gltf-validator';

const directory = process.argv[2];
const files = readdirSync(directory).filter((name) => name.endsWith('.glb'));
const lastWarningSeverity = 1;
let faults = 0;
for (const name of files) {
  const report = await validator.validateBytes(new Uint8Array(readFileSync(join(directory, name))));
  for (const { severity, code, pointer, message } of report.issues.messages) {
    if (severity > lastWarningSeverity) continue;
    console.error(`${name}: ${pointer}: ${code}: ${message}`);
    ++faults;
  }
}
console.log(`${files.length} files, ${faults} faults`);
process.exitCode = files.length > 0 && faults === 0 ? 0 : 1;
