"""ONNX files in onnx's checker and in onnxruntime."""

import numpy as np
import onnx
import onnxruntime

from cases import Case, ExportTest, all_cases


def feed(case: Case) -> dict[str, np.ndarray]:
    if not case.encoding["inputs"]:
        return {"features": np.array(case.rows, dtype=np.float64)}
    names = [column["name"] for column in case.encoding["inputs"]]
    names += [case.encoding["offset"]] if case.encoding["offset"] else []
    columns = {}
    for name, cells in zip(names, zip(*case.rows, strict=True), strict=True):
        renamed = name + "_" if name in ["", "label", "probabilities"] else name
        columns[renamed] = np.array(cells, dtype=object if isinstance(cells[0], str) else np.float64)
    return columns


class OnnxTest(ExportTest):
    def test_predictions(self) -> None:
        for case in all_cases():
            with self.subTest(case.name):
                self.export(case.model, "onnx", "model.onnx")
                path = str(self.folder / "model.onnx")
                onnx.checker.check_model(path, full_check=True)
                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads = 1
                session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
                labels, probabilities = session.run(["label", "probabilities"], feed(case))
                none = "" if case.encoding["class_names"] else str(-(2**63))
                for row, label, found in zip(case.rows, labels, probabilities, strict=True):
                    best, expected = case.prediction(row)
                    self.assertEqual(str(label), case.class_name(best) if best >= 0 else none)
                    self.assert_close(found, expected)
