"""Prints the text of the PDF, DOCX or HTML file on standard input. A process of its own, so that it can be stopped."""

import io
import json
import logging
import sys
import zipfile

_MOST_UNPACKED_BYTES = 200 * 2**20
_NOT_TEXT = ["head", "script", "style", "noscript", "template", "svg", "nav"]


class Refusal(Exception):
    pass


def read_pdf(raw: bytes, most_chars: int) -> list[str]:
    import pypdf

    reader = pypdf.PdfReader(io.BytesIO(raw))
    if reader.is_encrypted and not reader.decrypt(""):
        raise Refusal("the PDF needs a password; save a copy without one")
    pages = []
    for page in reader.pages:
        pages.append(page.extract_text())
        if (most_chars := most_chars - len(pages[-1])) < 0:
            break
    return pages


def read_docx(raw: bytes) -> str:
    import mammoth

    parts = zipfile.ZipFile(io.BytesIO(raw)).infolist()
    if sum(part.file_size for part in parts if part.filename.endswith(".xml")) > _MOST_UNPACKED_BYTES:
        raise Refusal("the DOCX unpacks to over 200 MB of text; split it")
    return read_html(mammoth.convert_to_html(io.BytesIO(raw), convert_image=lambda image: []).value)


def read_html(markup: str) -> str:
    """Return it as Markdown, whose headings and lists the rest of the way knows."""
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(markup, "html.parser")
    for element in page.find_all(_NOT_TEXT):
        element.decompose()
    plain = ["img", "b", "strong", "i", "em"]
    converter = MarkdownConverter(heading_style="ATX", strip=plain, escape_asterisks=False, escape_underscores=False)
    return converter.convert_soup(page).strip() + "\n"


def main() -> None:
    logging.disable()
    kind, raw = sys.argv[1], sys.stdin.buffer.read()
    try:
        if kind == "PDF":
            pages = read_pdf(raw, int(sys.argv[2]))
        else:
            pages = [read_docx(raw) if kind == "DOCX" else read_html(raw.decode())]
    except Refusal as refusal:
        print(json.dumps({"problem": str(refusal)}))
    except Exception as error:
        print(json.dumps({"problem": f"the {kind} is damaged ({type(error).__name__})"}))
    else:
        print(json.dumps({"pages": pages}))


if __name__ == "__main__":
    main()
