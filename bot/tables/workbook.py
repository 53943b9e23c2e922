"""xlsx workbooks. Calamine gives the values; the sheet's XML says which are shown as percentages."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import BinaryIO
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from python_calamine import CalamineError, CalamineWorkbook, CellError

from bot.errors import KyunError
from bot.tables.cells import Cell, number_cell
from bot.tables.records import MAX_UNPACKED_WORKBOOK, Record, Sheet

_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')
_REFERENCE = re.compile(rb'\br="([A-Z]+)(\d+)"')
_UNCOMPUTED = re.compile(rb"<c ([^<>]*)><f[^<>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>")
_TOP_ROWS = 40
_MOST_CELLS = 50_000_000


def read_workbook(stream: BinaryIO, relevance: Callable[[Sequence[Cell]], int]) -> Sheet:
    """The first visible sheet among those with the most relevant row."""
    try:
        with ZipFile(stream) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_WORKBOOK:
                limit = MAX_UNPACKED_WORKBOOK // 10**6
                raise KyunError(f"The workbook unpacks to over {limit} MB, the limit. Save it as CSV.")
            formats = _formats(archive)
            sheets = {name: archive.read(path) for name, path in _visible_sheets(archive).items()}
        for xml in sheets.values():
            _check_extent(xml)
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        rows = {name: _values(book, name) for name in sheets}
    except (BadZipFile, ZlibError, KeyError, ElementTree.ParseError, CalamineError) as error:
        raise KyunError(
            f"The file is not a readable xlsx workbook ({error}). Save it as xlsx or CSV."
        ) from None

    def best_row(name: str) -> int:
        return max((relevance(list(map(_cell, row))) for row in rows[name][:_TOP_ROWS]), default=-1)

    name = max(rows, key=best_row, default=None)
    return Sheet(iter(()) if name is None else _records(rows[name], sheets[name], formats))


def _values(book: CalamineWorkbook, name: str) -> Sequence[Sequence[object]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    return sheet.to_python(skip_empty_area=False, preserve_errors=True)


def _visible_sheets(archive: ZipFile) -> dict[str, str]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.attrib["Target"].removeprefix("/").removeprefix("xl/") for link in links}
    return {
        sheet.attrib["name"]: f"xl/{targets[value]}"
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, value in sheet.attrib.items()
        if key.endswith("}id") and sheet.get("state", "visible") == "visible"
    }


def _formats(archive: ZipFile) -> dict[int, str]:
    """The styles that change what a number says: "0%" shows 0.72 as 72%, and "0000" shows 7 as 0007."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = _BUILT_IN_FORMATS | {
        code.attrib["numFmtId"]: _LITERAL.sub("", code.attrib["formatCode"])
        for code in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {index: code for index, code in enumerate(used) if "%" in code or re.fullmatch("00+", code)}


def _check_extent(xml: bytes) -> None:
    """Calamine fills the whole rectangle, so one stray cell far away could take all the memory."""
    extent = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', xml[:4096])
    if extent and (_column(extent[1]) + 1) * int(extent[2]) > _MOST_CELLS:
        raise KyunError(f"A sheet spans over {_MOST_CELLS:,} cells, the limit. Save it as CSV.")


def _records(rows: Sequence[Sequence[object]], xml: bytes, formats: dict[int, str]) -> Iterator[Record]:
    styled: dict[tuple[int, int], str] = {}
    for style, code in formats.items():
        styled |= {_place(tag): code for tag in re.findall(rb'<(?:\w+:)?c [^<>]*\bs="%d"[^<>]*' % style, xml)}
    formulas = _UNCOMPUTED.findall(xml) if b"<f" in xml else []
    uncomputed = {_place(tag) for tag in formulas if b't="str"' not in tag}
    for number, row in enumerate(rows, 1):
        cells = [
            "=formula never calculated"
            if (number, at) in uncomputed
            else _cell(value, styled.get((number, at)))
            for at, value in enumerate(row)
        ]
        yield Record(number, cells)


def _place(tag: bytes) -> tuple[int, int]:
    reference = _REFERENCE.search(tag)
    if not reference:
        raise KyunError("The workbook does not say which cells its formats apply to. Save it again.")
    return int(reference[2]), _column(reference[1])


def _column(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _cell(value: object, code: str | None = None) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value.value if isinstance(value, CellError) else str(value)
    if code and "%" in code:
        return f"{number_cell(float(Decimal(repr(value)) * 100))}%"
    return number_cell(value).zfill(len(code or ""))
