"""Writes the code of the pages named to includes.inc, blocks.inc and commands.sh."""

import re
import sys
from pathlib import Path

includes, policies, blocks, commands = [], [], [], []
for page in map(Path, sys.argv[1:]):
    text = page.read_text()
    for found in re.finditer(r"^```(cpp|sh)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        language, code = found.groups()
        if language == "sh":
            commands += re.findall(r"^(?:xlogistic|mpirun) .*\n", code, re.MULTILINE)
            continue
        guard = "#ifdef MANUAL_HAS_MPI\n" if page.name == "mpi.md" else "#if 1\n"
        includes += [guard, *re.findall(r"^#include.*\n", code, re.MULTILINE), "#endif\n"]
        code = re.sub(r"^(#include|namespace xl =).*", "", code, flags=re.MULTILINE)
        code = code.replace("int main() {", "{")
        line = text.count("\n", 0, found.start(2)) + 1
        if code.startswith("static constexpr"):  # the members that a solver needs
            code = f"struct Policy {{ {code.replace('static constexpr', 'const')} }};\n"
        elif code.startswith("struct") and "static constexpr" in code:  # a local class cannot have static members
            policies.append(f'#line {line} "{page}"\n{code}')
            continue
        blocks.append(f'{guard}RUN_BLOCK_BEGIN\n#line {line} "{page}"\n{code}RUN_BLOCK_END\n#endif\n')

Path("includes.inc").write_text("".join([*includes, "namespace xl = xlogistic;\n", *policies]))
Path("blocks.inc").write_text("".join(blocks))
Path("commands.sh").write_text("".join(commands))
