"""What students write is shown as they saw it, and can do nothing else."""

import json
import subprocess
import sys
from base64 import b64decode
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlcourse.commands.grade.results import markup

DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="  # noqa: E501
UNSAFE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "![x](https://example.invalid/x.png)",
    "![x](//example.invalid/x.png)",
    "![x](send)",
    "[x](javascript:alert(1))",
    '<a href="data:text/html,x">x</a>',
    '<a href="mark" data-keys="enter" id="desk" class="next">x</a>',
    '<form action="do/undo"><button>x</button></form>',
    "<style>body { display: none }</style>",
    '<p style="position: fixed; background: url(https://example.invalid)">x</p>',
    '<iframe src="https://example.invalid"></iframe>',
    '<meta http-equiv="refresh" content="0; url=https://example.invalid">',
    '<svg onload="alert(1)"><image href="https://example.invalid"/></svg>',
    "<math><mtext><table><mglyph><style><img src=x onerror=alert(1)>",
    r"$\text{<img src=x onerror=alert(1)>}$",
    r"$\href{javascript:alert(1)}{x}$",
    '<img alt="$x$" src="$\\text{" onerror="alert(1)}$">',
    "</div></section></main>",
    "\ue0009\ue001 &#xE000;7&#xE001; \ud800",
]


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found, self.text, self.closed = [], "", []
        self.feed(str(html))

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))

    def handle_endtag(self, tag):
        self.closed.append(tag)

    def handle_data(self, data):
        self.text += data

    def named(self, name):
        return [attributes for tag, attributes in self.found if tag == name]


def assert_harmless(html):
    tags = Tags(html)
    for tag, attributes in tags.found:
        assert tag not in ("script", "style", "iframe", "form", "button", "meta", "svg", "link")
        assert not [name for name in attributes if name.startswith(("on", "data-"))]
        assert not {"id", "class"} & attributes.keys()
        assert attributes.get("src", "data:image/").startswith("data:image/")
        assert attributes.get("href", "https://").startswith(("https://", "http://"))
        assert "url(" not in attributes.get("style", "")
        assert "position" not in attributes.get("style", "")
    assert tags.closed.count("div") == len(tags.named("div"))


def output(**forms):
    data = {kind.replace("_", "/", 1).replace("_", "+"): value for kind, value in forms.items()}
    return markup.outputs({"outputs": [{"output_type": "display_data", "data": data}]})


@pytest.mark.parametrize("text", UNSAFE, ids=range(len(UNSAFE)))
def test_markdown_and_html_outputs_are_harmless(text):
    assert_harmless(markup.markdown(text))
    assert_harmless(output(text_html=text).replace(' class="output"', ""))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*UNSAFE, *"$`\"'<>\n", "$$", "\n\n", "<!--", "-->"]), max_size=8))
def test_no_mixture_is_harmful(parts):
    assert_harmless(markup.markdown("".join(parts)))


@pytest.mark.parametrize(
    "text",
    [
        r"$V_k * x_k \le V_{k+1} * y$",
        r"$ \gamma < 1 $",
        "So\n$$\na\n+ b\n$$\nfollows",
        "\\begin{align}\na &= b \\\\\nc &= d\n\\end{align}",
        r"$$\begin{cases} 1 & x \\ 0 & y \end{cases}$$",
        "| a |\n|---|\n| $|x|$ |",
        r"$\mbox{মান} = ২$",
    ],
)
def test_a_formula_is_found_as_jupyter_finds_it(text):
    tags = Tags(markup.markdown(text))
    assert len(tags.named("math")) == 1
    assert not tags.named("em") + tags.named("li") + tags.named("merror")
    assert not set("$\\") & set(tags.text)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("`a = $x$`", "a = $x$"),
        ("```\n$x$\n```", "$x$"),
        (r"\$5 or \$6", "$5 or $6"),
        ("$5\n\nor $6", "$5\nor $6"),
        (r"$\frac{1$", r"$\frac{1$"),
    ],
)
def test_what_is_no_formula_stays_as_typed(text, shown):
    assert Tags(markup.markdown(text)).text.strip() == shown


def test_a_pasted_picture_is_shown_and_a_linked_one_is_named_as_missing():
    cell = {
        "cell_type": "markdown",
        "source": ["![a](attachment:my%20plot.png)\n", "![b](plot.png)"],
        "attachments": {"my plot.png": {"image/png": DOT + "\n"}},
    }
    tags = Tags(markup.cell(cell))
    assert [image["src"] for image in tags.named("img")] == [f"data:image/png;base64,{DOT}"]
    assert "not inside the notebook" in tags.text


def test_saved_outputs_are_shown_in_their_richest_form():
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><text>মান</text></svg>'
    for html in output(image_svg_xml=[svg], text_plain="<Figure>"), output(text_html=svg):
        (image,) = Tags(html).named("img")
        assert b64decode(image["src"].partition(",")[2]).decode() == svg
    assert Tags(output(text_html="<table><tr><td>7</table>", text_plain="x")).named("td")
    assert Tags(output(text_latex="$x^2$", text_plain="x**2")).named("msup")
    stream = {"output_type": "stream", "text": ["\x1b[31m<b>\x1b[0m", "!"]}
    error = {"output_type": "error", "ename": "KeyError", "evalue": "3"}
    assert Tags(markup.outputs({"outputs": [stream, error]})).text == "<b>!KeyError: 3"


@pytest.mark.parametrize("junk", [None, 3, "x", [3], [{"output_type": "x"}], {"a": {"b": 1}}])
def test_damaged_outputs_do_not_hide_the_source(junk):
    for kind in "code", "markdown":
        cell = {"cell_type": kind, "source": "answer", "outputs": junk, "attachments": junk}
        assert Tags(markup.cell(cell)).text.strip() == "answer"


def test_a_comment_keeps_its_words_and_lines():
    text = "Mind the <wall>,\nas $a < b$."
    tags = Tags(markup.comment(text))
    assert "Mind the <wall>," in tags.text and tags.named("br") and tags.named("math")
    assert markup.comment_for_jupyter(text) == "Mind the &lt;wall>,  \nas $a < b$."


def test_a_long_text_is_cut_but_a_large_picture_is_not():
    assert Tags(markup.markdown("word " * 50_000)).text.strip().endswith("[…]")
    picture = f"![](data:image/png;base64,{'A' * 2 * markup.MAX_TEXT})\n\nThe end."
    assert Tags(markup.markdown(picture)).text.strip() == "The end."


def test_deep_nesting_neither_crashes_nor_hangs():
    """The converter of formulas is not Python, so it would overflow the stack with no error."""
    most = markup.MAX_COMMANDS
    texts = [f"${start * n}$" for start in ("{", r"\sqrt ", "x^{") for n in (most, 20_000)]
    texts += [rf"$\newcommand{{\a}}{{{'{' * 200}\a{'}' * 200}}}\a$", "<div>" * 19_000, "> " * 9999]
    texts += [f"${sign * n}$" for sign in "('[!" for n in (60, markup.MAX_FORMULA, 50_000)]
    script = (
        "import json, sys, threading\n"
        "from rlcourse.commands.grade.results.markup import markdown\n"
        "threading.stack_size(2 << 20)\n"
        "show = lambda: print(len([markdown(text) for text in json.load(sys.stdin)]))\n"
        "threading.Thread(target=show).start()"
    )
    command = [sys.executable, "-c", script]
    done = subprocess.run(
        command, input=json.dumps(texts), capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stdout.strip()) == (0, str(len(texts))), done.stderr
