"""The parameter `encoding`, which the converters of plain text share."""

import io
from collections.abc import Mapping

from docmill.convert.converter import Converter
from docmill.errors import DocmillError


class DecodingConverter(Converter):
    encoding = ""

    def configure(self, params: Mapping[str, str]) -> None:
        super().configure(params)
        self.encoding = params.get("encoding", "")
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except LookupError:
            raise DocmillError(
                f"unknown encoding '{self.encoding}'. Use a name such as utf-8 or windows-1252."
            ) from None
