import io

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def pdf(*pages, password=None):
    """Each page is a list of lines."""
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = {NameObject("/F1"): DictionaryObject({NameObject(k): NameObject(v) for k, v in font.items()})}
    for lines in pages:
        page, drawing = writer.add_blank_page(595, 842), DecodedStreamObject()
        drawing.set_data(f"BT /F1 11 Tf 14 TL 50 780 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET".encode())
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
        page.replace_contents(drawing)
    if password:
        writer.encrypt(password, algorithm="AES-128")
    writer.write(file := io.BytesIO())
    return file.getvalue()
