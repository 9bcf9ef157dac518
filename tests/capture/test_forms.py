import pytest

from stateview.capture.bodies.forms import MULTIPART, read_form
from stateview.capture.charsets import decode_leniently

PART = '--b\r\nContent-Disposition: form-data; name="{}"{}\r\n\r\n{}\r\n'
FIELDS = PART.format("book[título]", "", "Café") + PART.format("cover", '; filename="ü.png"', "PNG")


@pytest.mark.parametrize(
    "text",
    [
        FIELDS + "--b--\r\n",
        FIELDS,
        "\r\n" + FIELDS + "--b--",
        FIELDS.replace("\r\n", "\n") + "--b--",
        "--b\r\nContent-Type: text/plain\r\n\r\nno name\r\n" + FIELDS + "--b--",
    ],
    ids=["whole", "cut short", "after a blank line", "bare line feeds", "a part without a name"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_multipart_form_is_read_as_recorders_leave_it(text, encoding):
    assert read_form(text.encode(encoding), MULTIPART) == {"book": {"título": "Café"}, "cover": "ü.png"}


def test_text_may_mix_utf8_with_windows_1252():
    assert decode_leniently("Bücher ".encode() + b"caf\xe9 \x80") == "Bücher café €"
