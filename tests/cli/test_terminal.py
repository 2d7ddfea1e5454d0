"""Control characters in a file, or in its name, never reach a terminal."""

import os
import pty
import subprocess

from command import TABLE_A, XLOGISTIC, CommandTest

CONTROLS = "\x1b[2J\x07\x7f\x9b"
TABLE = TABLE_A.replace("x,y", f"x{CONTROLS},y{CONTROLS}").replace(",1\n", f",yes{CONTROLS}\n").replace(",0\n", ",no\n")


class Terminal(CommandTest):
    def on_terminal(self, *words, code=0):
        screen, terminal = pty.openpty()
        shown = b""
        with subprocess.Popen([XLOGISTIC, *words], cwd=self.folder, stdout=terminal, stderr=terminal) as process:
            os.close(terminal)
            try:
                while piece := os.read(screen, 1 << 16):
                    shown += piece
            except OSError:  # This is how Linux ends a terminal's output.
                pass
        os.close(screen)
        self.assertEqual(process.returncode, code, shown)
        self.assertNotEqual(shown, b"")
        self.assertNotRegex(shown.decode(), "[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f]", words)

    def test_every_command(self):
        data, model = self.write(f"d{CONTROLS}", TABLE), f"m{CONTROLS}"
        self.on_terminal("fit", data, "--model", model, "--odds-ratios", "--marginal-effects", "--categorical", "1")
        unseen = self.write("new", TABLE + f"7{CONTROLS},no\n")
        for words in (
            ("fit", data, "--json", "--report", "/dev/stdout"),
            ("fit", data, "--stream", "--model", "/dev/stdout"),
            ("cv", data, "--folds", "2"),
            ("predict", model, unseen),
            ("predict", model, unseen, "--output", "/dev/stdout"),
            ("evaluate", model, unseen),
            ("evaluate", model, unseen, "--json"),
            *(("export", model, "--to", kind) for kind in ("c", "json", "liblinear")),
        ):
            self.on_terminal(*words)

    def test_every_failure(self):
        data, model = self.write("d", TABLE), self.write(f"m{CONTROLS}", "earlier")
        self.run_command("fit", data, "--model", "m")
        self.on_terminal("fit", f"absent{CONTROLS}", code=1)
        self.on_terminal("fit", b"absent\x9b", code=1)
        self.on_terminal("fit", data, "--base", CONTROLS, code=1)
        self.on_terminal("predict", model, data, code=1)
        self.on_terminal("export", "m", "--to", "onnx", code=1)
        self.on_terminal("predict", "m", data, CONTROLS, code=2)
        self.on_terminal("fit", data, "--solver", CONTROLS, code=2)
        self.on_terminal("fit", data, "--solver", "gd", "--model", model, code=3)

    def test_a_name_cannot_forge_a_line(self):
        name = self.write("a\nb", 'x,y\n1,"c\nd"\n')
        for words in (("fit", name), ("fit", name + "?"), ("fit", name, "--model", name), ("predict", name, name)):
            self.assertEqual(self.run_command(*words, code=1).stderr.count("\n"), 1, words)

    def test_only_a_file_gets_labels_as_they_are(self):
        self.run_command("fit", self.write("d", TABLE), "--model", "m")
        self.assertNotRegex(self.run_command("predict", "m", "d").stdout, "[\x1b\x07\x7f\x9b]")
        self.run_command("predict", "m", "d", "--output", "out")
        self.assertIn(f"yes{CONTROLS}", self.read("out"))
