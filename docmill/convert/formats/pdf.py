"""A PDF with a text layer is one document."""

import ctypes
import re
from collections.abc import Iterator
from itertools import takewhile
from statistics import median

import pypdfium2
from pypdfium2 import raw

from docmill.convert.converter import Converter
from docmill.convert.formats.hyphens import mend_words
from docmill.convert.formats.pdf_accents import accented_text
from docmill.convert.formats.prose_file import best_title, prose_document
from docmill.convert.resource import Resource
from docmill.dates import iso_date
from docmill.document import Document
from docmill.errors import UnusableInput

_HEAD_OF_PAGE = 1_500  # characters among which to look for a headline
_HEADLINE_RATIO = 1.15
_FIELDS_WITH_TEXT = (
    raw.FPDF_FORMFIELD_TEXTFIELD,
    raw.FPDF_FORMFIELD_COMBOBOX,
    raw.FPDF_FORMFIELD_LISTBOX,
)


class PdfConverter(Converter):
    parameters = ()

    def convert(self, resource: Resource) -> Iterator[Document]:
        try:
            with resource.seekable() as stream, pypdfium2.PdfDocument(stream) as pdf:
                yield _document(pdf)
        except pypdfium2.PdfiumError as error:
            locked = "password" in str(error).lower()
            reason = (
                "it is protected by a password" if locked else f"it is not a readable PDF: {error}"
            )
            raise UnusableInput(reason) from error


def _document(pdf: pypdfium2.PdfDocument) -> Document:
    pages, headline = [], ""
    pdf.init_forms()
    for page in pdf:
        layer = page.get_textpage()
        lines = [accented_text(layer).replace("\r\n", "\n").strip(), *_filled_in(pdf, page)]
        pages.append("\n".join(filter(None, lines)))
        if len(pages) == 1:
            headline = mend_words(_tallest_lines(layer))
        page.close()
    text = mend_words("\n\n".join(filter(None, pages)))
    if not text:
        raise UnusableInput("the PDF has no text layer; run it through OCR first")
    stated = pdf.get_metadata_dict()
    return prose_document(
        title=best_title(stated.get("Title"), [headline], text.splitlines()),
        text=text,
        date=iso_date(stated.get("CreationDate", "").removeprefix("D:")[:8]),
        author=stated.get("Author"),
    )


def _filled_in(pdf: pypdfium2.PdfDocument, page: pypdfium2.PdfPage) -> Iterator[str]:
    """What was typed or chosen in a page's form fields, which is not in its text layer."""
    for index in range(raw.FPDFPage_GetAnnotCount(page) if pdf.formenv else 0):
        widget = raw.FPDFPage_GetAnnot(page, index)
        size = 0
        if raw.FPDFAnnot_GetFormFieldType(pdf.formenv, widget) in _FIELDS_WITH_TEXT:
            size = raw.FPDFAnnot_GetFormFieldValue(pdf.formenv, widget, None, 0)
        value = (ctypes.c_ushort * (size // 2))()
        raw.FPDFAnnot_GetFormFieldValue(pdf.formenv, widget, value, size)
        raw.FPDFPage_CloseAnnot(widget)
        yield "\n".join(bytes(value).decode("utf-16-le", "replace").strip("\0 ").splitlines())


def _tallest_lines(layer: pypdfium2.PdfTextPage) -> str:
    """The first run of lines in the largest type, if that stands out from the rest."""
    head = layer.get_text_range(0, min(layer.count_chars(), _HEAD_OF_PAGE))
    lines = []
    for line in re.finditer(r"[^\r\n]+", head):
        letters = [i for i in range(*line.span()) if head[i].isalpha() and i < layer.count_chars()]
        if len(letters) > 2:
            _, bottom, _, top = layer.get_charbox(letters[len(letters) // 2], loose=True)
            lines.append((top - bottom, line[0]))
    heights = [height for height, _ in lines]
    if not lines or (tallest := max(heights)) < _HEADLINE_RATIO * median(heights):
        return ""
    first = next(index for index, height in enumerate(heights) if height > 0.95 * tallest)
    return " ".join(
        text for _, text in takewhile(lambda line: line[0] > 0.95 * tallest, lines[first:])
    )
