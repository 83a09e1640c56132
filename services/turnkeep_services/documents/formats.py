"""What a file is, by its content, and the text in it."""

import io
import json
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from turnkeep_schemas.base import storable
from turnkeep_schemas.documents import MAX_DOCUMENT_CHARS
from turnkeep_schemas.errors import InvalidInput, TooLarge
from turnkeep_services.documents import typesetting
from turnkeep_services.documents.front_matter import FrontMatter, read_front_matter

PLAIN, MARKDOWN, PDF = "text/plain", "text/markdown", "application/pdf"
HTML, DOCX = "text/html", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

_IMAGES = ("PNG", "JPEG", "GIF", "WEBP", "TIFF", "AVIF", "BMP")
_BINARY = re.compile(r"[\x00-\x06]")
_HTML = re.compile(r"\A\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Content:
    media_type: str
    size: int
    pages: list[str] = field(default_factory=list)
    """One for a text, and none for an image."""
    width: int | None = None
    height: int | None = None
    front_matter: FrontMatter = field(default_factory=FrontMatter)


def read_document(name: str, raw: bytes, encoding: str | None, seconds: float) -> Content:
    if not raw:
        raise InvalidInput.at("file", "it is empty")
    if raw.lstrip()[:5] == b"%PDF-" or (name.lower().endswith(".pdf") and b"%PDF-" in raw[:1024]):
        return _checked(Content(PDF, len(raw), typesetting.undo_typesetting(_convert("PDF", raw, seconds))))
    if raw.startswith(b"PK") and b"word/document" in raw:
        return _checked(Content(DOCX, len(raw), _convert("DOCX", raw, seconds)))
    with (
        suppress(OSError, ValueError, Image.DecompressionBombError),
        Image.open(io.BytesIO(raw), formats=_IMAGES) as image,
    ):
        return Content(image.get_format_mimetype() or "image/unknown", len(raw), [], image.width, image.height)
    text = decode_text(raw, encoding)
    if _HTML.match(text) or name.lower().endswith((".html", ".htm")):
        return _checked(Content(HTML, len(raw), _convert("HTML", storable(text).encode(), seconds)))
    return text_content(text, MARKDOWN if name.lower().endswith((".md", ".markdown")) else PLAIN, len(raw))


def text_content(text: str, media_type: str, size: int) -> Content:
    text = storable(text).replace("\r\n", "\n").replace("\r", "\n")
    return _checked(Content(media_type, size, [text], front_matter=read_front_matter(text)))


def _checked(content: Content) -> Content:
    if sum(map(len, content.pages)) > MAX_DOCUMENT_CHARS:
        raise TooLarge(f"A document holds at most {MAX_DOCUMENT_CHARS:,} characters. Split it.")
    if not any(map(str.strip, content.pages)):
        scan = "; if it is a scan, run it through OCR first" if content.media_type == PDF else ""
        raise InvalidInput.at("file", f"it holds no text{scan}")
    return content


def decode_text(raw: bytes, encoding: str | None) -> str:
    try:
        encoding = encoding or json.detect_encoding(raw)
        if _BINARY.search(raw[:4096].decode(encoding, "ignore")):
            raise InvalidInput.at(
                "file", "it is not text, Markdown, HTML, DOCX, PDF or an image; save it as one of those"
            )
        return raw.decode(encoding)
    except UnicodeError:
        raise InvalidInput.at("encoding", f"the text is not {encoding}; name its encoding, such as cp1252") from None
    except LookupError:
        raise InvalidInput.at("encoding", "there is no such encoding") from None


def _convert(kind: str, raw: bytes, seconds: float) -> list[str]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("converting.py")), kind, str(MAX_DOCUMENT_CHARS)]
    try:
        found = json.loads(subprocess.run(command, input=raw, capture_output=True, timeout=seconds, check=True).stdout)
    except subprocess.TimeoutExpired:
        raise InvalidInput.at("file", f"reading the {kind} passed the time limit of {seconds:g} s; split it") from None
    except subprocess.CalledProcessError:
        raise InvalidInput.at("file", f"the {kind} could not be read") from None
    if "problem" in found:
        raise InvalidInput.at("file", found["problem"])
    return list(map(storable, found["pages"]))
