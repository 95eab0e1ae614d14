"""ROS's message types as DDS topic types that carry their bytes undecoded.

cyclonedds decodes in Python, far too slowly for images. It is told each type's true layout all the
same: it announces that to its peers, and drops any sample that does not fit it.
"""

from typing import Any

from cyclonedds.idl import make_idl_struct, types
from rosbags.interfaces import Nodetype
from rosbags.typesys.store import Typestore

_RENAMED = {"bool": bool, "string": str, "char": types.uint8}


class TopicTypes:
    def __init__(self, store: Typestore) -> None:
        self._store = store
        self._structs: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        """For `pkg/msg/Name`: a class whose samples hold their CDR bytes in `cdr`."""
        if name not in self._structs:
            fields = {field: self._of(kind) for field, kind in self._store.fielddefs[name][1]}
            struct = make_idl_struct(
                name.replace("/", "_"), dds_name(name), fields, dataclassify=False
            )
            struct.__init__ = lambda sample, cdr: setattr(sample, "cdr", cdr)
            struct.serialize = lambda sample, **_: sample.cdr
            struct.deserialize = struct.deserialize_key = struct
            self._structs[name] = struct
        return self._structs[name]

    def _of(self, field: Any) -> Any:
        node, detail = field
        if node == Nodetype.BASE:
            return _RENAMED.get(detail[0]) or getattr(types, detail[0])
        if node == Nodetype.NAME:
            return self[detail]
        element, length = self._of(detail[0]), detail[1]
        return types.array[element, length] if node == Nodetype.ARRAY else types.sequence[element]


def dds_name(name: str) -> str:
    package, folder, message = name.split("/")
    return f"{package}::{folder}::dds_::{message}_"


def ros_name(name: str) -> str:
    return name.replace("::dds_::", "::").removesuffix("_").replace("::", "/")
