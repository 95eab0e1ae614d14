"""A model is one ONNX file, whose metadata holds everything else needed to use it."""

import json
import os
from collections.abc import Container
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from passerby.errors import PasserbyError
from passerby.settings import Schema, Settings, parse

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read on import
import onnxruntime

FORMAT_VERSION = 1
METADATA_KEY = "passerby"
BUNDLED = Path(__file__).with_name("bundled")
_DTYPES = {"tensor(float)": "float32", "tensor(uint8)": "uint8"}
_Word = Annotated[str, Field(pattern=r"^[a-z][a-z_]*$")]  # it goes into CSV cells and pictures


class Metadata(Settings):
    format_version: int = FORMAT_VERSION
    task: str
    settings: dict[str, Any]
    classes: tuple[_Word, ...] = Field(min_length=2)
    threshold: float = Field(ge=0, le=1)
    data_sha256: str
    parameters_sha256: str


class Model:
    """Runs on the calling thread alone."""

    def __init__(self, path: str | PathLike[str], task: str | None = None) -> None:
        self.path = Path(path)
        self._session = _read_graph(self.path)
        self.metadata = self._read_metadata()
        self.require_task(task or self.metadata.task)
        try:
            self._no_rows: dict[str, NDArray[np.generic]] = {
                port.name: np.empty([0, *port.shape[1:]], _DTYPES[port.type])
                for port in self._session.get_inputs()
            }
        except (KeyError, TypeError, ValueError):
            raise self._damaged("its inputs are not rows of numbers") from None

    def require_task(self, task: str) -> None:
        if self.metadata.task != task:
            raise PasserbyError(f"{self.path}: a {self.metadata.task} model. Give one for {task}.")

    def settings(self, schema: type[Schema]) -> Schema:
        return parse(self.metadata.settings, schema, str(self.path))

    def threshold(self, min_score: float | None = None) -> float:
        """The model's own, unless the user has given one."""
        if min_score is not None and not 0 <= min_score <= 1:
            raise PasserbyError(f"the minimum score is {min_score}. Give one from 0 to 1.")
        return self.metadata.threshold if min_score is None else min_score

    def run(
        self, output: str, widths: Container[int] = (), **inputs: NDArray[np.generic]
    ) -> NDArray[np.float32]:
        """One branch of the graph. The others' inputs are given no rows. The result has a row for
        each of its input's, and a column for each class unless other `widths` are given."""
        try:
            result: NDArray[np.float32] = self._session.run([output], self._no_rows | inputs)[0]
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise self._damaged("its graph does not fit its settings") from error
        (rows,), widths = set(map(len, inputs.values())), widths or (len(self.metadata.classes),)
        is_table = isinstance(result, np.ndarray) and result.dtype.kind == "f" and result.ndim == 2
        if not (is_table and len(result) == rows and result.shape[1] in widths):
            raise self._damaged("its results do not fit its classes")
        if np.count_nonzero(np.isfinite(result)) < result.size:
            raise self._damaged("its results are not numbers")
        return result

    def _damaged(self, sign: str) -> PasserbyError:
        return PasserbyError(f"{self.path}: damaged, {sign}. Copy or train the model again.")

    def _read_metadata(self) -> Metadata:
        text = self._session.get_modelmeta().custom_metadata_map.get(METADATA_KEY)
        if text is None:
            raise PasserbyError(f"{self.path}: not a passerby model. Give one from `dvc repro`.")
        try:
            content = json.loads(text)
            version = content["format_version"]
        except (ValueError, KeyError, TypeError, RecursionError):
            raise self._damaged("its metadata cannot be read") from None
        if version != FORMAT_VERSION:
            raise PasserbyError(
                f"{self.path}: model format {version}, and this passerby reads format "
                f"{FORMAT_VERSION}. Upgrade passerby."
            )
        return parse(content, Metadata, str(self.path))


def load_model(task: str, model: str | PathLike[str] | Model | None = None) -> Model:
    """By default the bundled one."""
    if not isinstance(model, Model):
        model = Model(BUNDLED / f"{task}.onnx" if model is None else model)
    model.require_task(task)
    return model


def _read_graph(path: Path) -> onnxruntime.InferenceSession:
    try:
        return open_session(path.read_bytes())
    except OSError as error:
        raise PasserbyError(f"{path}: {error.strerror}. Check the model's path.") from None
    except Exception as error:
        raise PasserbyError(f"{path}: not a whole ONNX file. Copy or train it again.") from error


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    # A graph may name files that hold its weights, which would be read from the working folder.
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", os.devnull
    )
    return onnxruntime.InferenceSession(
        graph, options, ["CPUExecutionProvider"], enable_fallback=False
    )
