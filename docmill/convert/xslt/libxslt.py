"""XSLT 1.0 on libxslt."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lxml import etree

from docmill.convert.xml.catalog import local_path
from docmill.convert.xslt.ama import Extensions
from docmill.convert.xslt.engine import Input, StylesheetFailed
from docmill.convert.xslt.files import StylesheetFiles
from docmill.convert.xslt.library import OWN
from docmill.convert.xslt.rewriting import Rewriter
from docmill.errors import DocmillError

_WRAPPER = Path(__file__).with_name("libxslt_wrapper.xsl")
# The wrapper's functions, each with those of Python that it calls.
_IN_WRAPPER: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("concat", "global", "hasSameNodes", "ifElse"), ()),
    "get": ("stored", "is-tree"),
    "nodeToStr": ("serialize",),
    "set": ("store",),
    "split": ("tokens",),
    "text": ("decimal",),
}
_READ_ONLY = etree.XSLTAccessControl(
    write_file=False, create_dir=False, read_network=False, write_network=False
)


class Libxslt:
    def __init__(self, files: StylesheetFiles, params: Mapping[str, str]) -> None:
        rewriter = Rewriter(files)
        self._extensions = Extensions()
        self._params: dict[str, Any] = {
            name: etree.XSLT.strparam(value) for name, value in params.items()
        }
        wrapped = rewriter.called & _IN_WRAPPER.keys()
        called = rewriter.called.union(*(_IN_WRAPPER[name] for name in wrapped))
        # libxslt registers every function anew for each record, so it gets only those in use.
        functions: Any = {
            (OWN, name): own for name, own in self._extensions.functions().items() if name in called
        }
        parser = etree.XMLParser()
        parser.resolvers.add(_NamedFilesOnly(rewriter.modules, files))
        main, base = rewriter.modules[files.main], files.main.as_uri()
        if wrapped:  # otherwise it would only slow down each record
            main, base = _WRAPPER.read_bytes().replace(b"{main}", base.encode()), _WRAPPER.as_uri()
        try:
            self._transform = etree.XSLT(
                etree.fromstring(main, parser, base_url=base),
                extensions=functions,
                regexp=rewriter.uses_regexp,
                access_control=_READ_ONLY,
            )
        except etree.XSLTParseError as error:
            causes = dict.fromkeys(
                entry.message for entry in error.error_log if entry.domain_name == "XSLT"
            )
            raise DocmillError(
                f"The stylesheet {files.main} does not compile: {'; '.join(causes) or error}"
            ) from error

    def elements(self, root: etree._Element, source: Input) -> list[etree._Element]:
        if (first := self._apply(root, source).getroot()) is None:
            return []
        return [first] if first.getnext() is None else [first, *first.itersiblings("*")]

    def serialized(self, root: etree._Element, source: Input) -> str:
        return re.sub(r"^<\?xml\s[^>]*>", "", str(self._apply(root, source)))

    def _apply(self, root: etree._Element, source: Input) -> Any:
        self._extensions.begin(source)
        try:
            return self._transform(root, **self._params)
        except etree.XSLTApplyError as error:
            causes = (
                entry.message
                for entry in self._transform.error_log
                if not entry.message.startswith("runtime error")
            )
            raise StylesheetFailed(
                "; ".join(list(dict.fromkeys(causes))[-3:]) or str(error)
            ) from error


class _NamedFilesOnly(etree.Resolver):
    """Serves the rewritten modules, and keeps `document(@href)` from what an input chose."""

    def __init__(self, modules: Mapping[Path, bytes], files: StylesheetFiles) -> None:
        self._modules, self._tables = modules, files.tables

    def resolve(self, url: str | None, public_id: str | None, context: Any, /) -> Any:
        path = local_path(url or "")
        if path is None or not (path in self._modules or path in self._tables):
            raise StylesheetFailed(f"it may read only files that it names itself, not {url}")
        return self.resolve_string(
            self._modules.get(path) or path.read_bytes(), context, base_url=path.as_uri()
        )
