"""C headers in a C and a C++ compiler."""

import math
import os

from cases import Case, Cell, ExportTest, all_cases

WARNINGS = ["-Wall", "-Wextra", "-pedantic", "-Wshadow", "-Werror"]

SUPPORT = r"""
#include <stdio.h>
static double p[16];
static void show(int best, int classes, const char *const *names) {
  printf("%d x", best);
  for (const char *c = best < 0 ? "" : names[best]; *c; ++c) printf("%02x", *c & 255);
  for (int k = 0; k < classes; ++k) printf(" %.17g", p[k]);
  printf("\n");
}
"""


def number(value: float) -> str:
    return repr(value).replace("nan", "NAN").replace("inf", "INFINITY")


def calls(case: Case, row: list[Cell]) -> list[tuple[str, str]]:
    """Each way to score the row: the declarations, and the call."""
    features = case.features(row)
    offset = number(case.offset(row)) + ", " if case.encoding["offset"] else ""
    dense = f"const double x[] = {{{', '.join(map(number, [*features, 0]))}}};"
    places = [j for j, value in enumerate(features) if value != 0 or math.isnan(value)]
    sparse = f"const long j[] = {{{', '.join(map(str, [*places, 0]))}}};"
    sparse += f"const double x[] = {{{', '.join([*(number(features[j]) for j in places), '0'])}}};"
    ways = [(dense, f"predict(x, {offset}p)"), (sparse, f"predict_sparse({len(places)}, j, x, {offset}p)")]
    if case.encoding["inputs"]:
        texts, cells = "", []
        for i, cell in enumerate(row):
            if isinstance(cell, str):
                characters = "".join(f"'\\x{byte:x}'," for byte in cell.encode())
                texts += f"static const char t{i}[] = {{{characters}0}};" if cell else f"const char *t{i} = 0;"
            cells.append(f"t{i}" if isinstance(cell, str) else number(cell))
        ways.append((f"{texts} const {case.name}_row row = {{{', '.join(cells)}}};", "predict_row(&row, p)"))
    return ways


class CHeaderTest(ExportTest):
    def test_predictions(self) -> None:
        includes, body, scored = "", "", []
        for case in all_cases():
            name = case.name
            self.export(case.model, "c", f"{name}.h", name)
            includes += f'#include "{name}.h"\n' * 2
            for row in case.rows:
                for declarations, call in calls(case, row):
                    body += f"{{ {declarations} show({name}_{call}, {name}_classes, {name}_class_names); }}\n"
                    scored.append((case, row))
        (self.folder / "main.c").write_text(f"{includes}{SUPPORT}int main(void) {{\n{body}return 0;\n}}\n")
        # A second unit that calls nothing must neither warn nor clash.
        (self.folder / "unused.c").write_text(includes)
        for compiler in [["cc", "-std=c99"], [os.environ["CXX"], "-std=c++11", "-x", "c++"]]:
            self.command(*compiler, *WARNINGS, "main.c", "unused.c", "-lm", "-o", "main")
            for line, (case, row) in zip(self.command("./main").splitlines(), scored, strict=True):
                with self.subTest(case.name, compiler=compiler[0]):
                    place, name, *found = line.split()
                    best, expected = case.prediction(row)
                    self.assertEqual(int(place), best)
                    self.assertEqual(bytes.fromhex(name[1:]).decode(), case.class_name(best) if best >= 0 else "")
                    self.assert_close(list(map(float, found)), expected)

    def test_members_are_named_after_columns(self) -> None:
        table = next(case for case in all_cases() if case.name == "table")
        self.export(table.model, "c", "risk.h", "risk")
        (self.folder / "main.c").write_text("""#include "risk.h"
            int main(void) {
              const risk_row row = {.in_town = "Ely", .in_rank = "mid", .in_gr_e = 0, .in_age = 0, .offset = 0};
              const long outside = risk_features;
              double p[risk_classes];
              return risk_predict_row(&row, p) != 1 || risk_predict_sparse(1, &outside, &row.in_age, 0, p) != -1;
            }
        """)
        self.command("cc", "-std=c99", *WARNINGS, "main.c", "-lm", "-o", "main")
        self.command("./main")
