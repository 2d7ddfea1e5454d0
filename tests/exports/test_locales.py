"""Files are the same bytes under any C locale."""

import os
from unittest import mock

from cases import ExportTest, make_model


class LocaleTest(ExportTest):
    def files(self) -> list[bytes]:
        model = make_model([1000, 2000], [[1234.5, -0.1, 1e-7]], [0.25])
        for to in ["json", "c", "onnx", "liblinear"]:
            self.export(model, to, to, "model")
        self.command(os.environ["CONVERT"], "liblinear", "json", "imported")
        return [(self.folder / name).read_bytes() for name in ["json", "c", "onnx", "liblinear", "imported"]]

    def test_decimal_points(self) -> None:
        expected = self.files()
        self.assertIn(b"1234.5", expected[-1])
        for name, point in [("de_DE", ","), ("ps_AF", "\u066b")]:
            self.command("localedef", "-i", name, "-f", "UTF-8", self.folder / name)
            with self.subTest(name), mock.patch.dict(os.environ, LOCPATH=str(self.folder), LC_ALL=name):
                self.assertEqual(self.command("locale", "decimal_point").strip(), point)
                self.assertEqual(self.files(), expected)
