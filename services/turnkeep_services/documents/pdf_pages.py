"""Prints the text of each page of the PDF on standard input. A process of its own, so that it can be stopped."""

import io
import json
import logging
import sys

import pypdf


def main() -> None:
    logging.disable()
    most = int(sys.argv[1])
    try:
        reader = pypdf.PdfReader(io.BytesIO(sys.stdin.buffer.read()))
        if reader.is_encrypted and not reader.decrypt(""):
            print(json.dumps({"problem": "the PDF needs a password; save a copy without one"}))
            return
        pages = []
        for page in reader.pages:
            pages.append(page.extract_text())
            if (most := most - len(pages[-1])) < 0:
                break
    except Exception as error:
        print(json.dumps({"problem": f"the PDF is damaged ({type(error).__name__})"}))
    else:
        print(json.dumps({"pages": pages}))


if __name__ == "__main__":
    main()
