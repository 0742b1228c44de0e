import pytest
from selectolax.lexbor import LexborHTMLParser

from web.hosting import texts

LIST = "Phalanx Warder Squad\r\nNo Such Mob"


def test_a_pasted_list_and_an_uploaded_one_give_the_same_sheet(site):
    pasted = site.post("/sheet", files={"list": (None, LIST), "file": ("", b"")})
    uploaded = site.post("/sheet", files={"file": ("army.txt", LIST.encode("utf-16"))})
    sheets = [LexborHTMLParser(each.text).css_first("main").text() for each in (pasted, uploaded)]
    assert sheets[0] == sheets[1]
    assert "Phalanx Formation" in sheets[0]
    assert "No Such Mob" in pasted.text


def test_the_saved_sheet_stands_alone_and_the_list_is_not_kept(site, home):
    shown = site.post("/sheet", files={"list": (None, LIST)})
    hidden = LexborHTMLParser(shown.text).css(".sheet-bar input")
    again = {field.attributes["name"]: (None, field.attributes["value"]) for field in hidden}
    saved = site.post("/sheet", files={**again, "save": (None, "1")})
    assert "attachment" in saved.headers["content-disposition"]
    assert "Phalanx Formation" in saved.text
    assert not LexborHTMLParser(saved.text).css("script, form, link[rel=stylesheet]")
    assert shown.headers["cache-control"] == saved.headers["cache-control"] == "no-store"
    assert not home.exists()


def test_a_refused_list_is_still_in_the_form(site):
    response = site.post("/sheet", files={"list": (None, LIST), "game": (None, "chess")})
    html = LexborHTMLParser(response.text)
    assert response.status_code == 400
    assert "chess" in texts(html, "[role=alert]")[0]
    assert texts(html, "textarea") == ["Phalanx Warder Squad No Such Mob"]


@pytest.mark.parametrize(
    "request_parts",
    [
        {"files": {"list": (None, " ")}},
        {"files": {"again": (None, "a")}},
        {"files": {"file": ("army.rosz", bytes(range(256)))}},
        {"content": b"half", "headers": {"content-type": "multipart/form-data; boundary=x"}},
        {"content": b"half", "headers": {"content-type": "multipart/form-data"}},
        {"json": {}},
    ],
)
def test_what_is_no_list_is_refused(site, request_parts):
    assert site.post("/sheet", **request_parts).status_code in (400, 415)
