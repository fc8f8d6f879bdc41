"""Write the man pages from the commands' own help; with --check, fail if one is out of date."""

import sys
from pathlib import Path
from typing import Any

from semtools import __version__
from semtools.cli.app import build
from semtools.cli.launch import COMMANDS

PAGES = Path(__file__).parent / "man1"
ENDING = """.SH EXIT STATUS
0 on success, 1 on bad input, 2 on bad usage. A failure is one line on standard error.
.SH ENVIRONMENT
.TP
.B SEM_SPACE
The space to use when none is named or piped in.
.TP
.B TMPDIR
Where work that does not fit in memory is spilled.
.TP
.B XDG_CACHE_HOME
Compiled code and dictionaries of lemmas are kept in its subfolder semtools.
.SH SEE ALSO
"""


def roff(text: str) -> str:
    escapes = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", "^": r"\(ha", "~": r"\(ti"}
    text = "".join(escapes.get(c, c if c.isascii() else rf"\[u{ord(c):04X}]") for c in text)
    return "\n".join(r"\&" + line if line.startswith(".") else line for line in text.split("\n"))


def option(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        title = rf"\fI{roff(parameter.metavar)}\fR"
    else:
        title = ", ".join(
            rf"\fB{roff(name)}\fR" for name in parameter.opts + parameter.secondary_opts
        )
        title += "" if parameter.is_flag else rf" \fI{roff(parameter.metavar or 'VALUE')}\fR"
    has_default = parameter.show_default and parameter.default not in (None, (), [])
    default = (
        f" Default: {parameter.default}." if has_default and parameter.default is not False else ""
    )
    return f".TP\n{title}\n{roff((parameter.help or '') + default)}\n"


def page(command: str) -> str:
    program, name = build(command), roff(f"sem-{command}")
    summary, *paragraphs = program.help.split("\n\n")
    arguments = [p.metavar for p in program.params if p.param_type_name == "argument"]
    description, sections = [], []
    for paragraph in paragraphs:
        if not paragraph.startswith("\b"):
            description.append(roff(paragraph) + "\n")
            continue
        title, *lines = paragraph.removeprefix("\b\n").split("\n")
        heading, _, remark = title.rstrip(":").partition(", ")
        body = roff("\n".join(line.removeprefix("  ") for line in lines))
        lead = roff(f"{remark[0].upper()}{remark[1:]}:") + "\n.PP\n" if remark else ""
        sections.append(f".SH {roff(heading.upper())}\n{lead}.nf\n{body}\n.fi\n")
    others = ",\n".join(f".BR {roff(f'sem-{other}')} (1)" for other in COMMANDS if other != command)
    return "".join(
        [
            f'.TH {name.upper()} 1 "" "semtools {__version__}" "semtools manual"\n.ad l\n.nh\n',
            f".SH NAME\n{name} \\- {roff(summary[0].lower() + summary[1:].rstrip('.'))}\n",
            f".SH SYNOPSIS\n.B {name}\n{roff(' '.join(['[OPTION]...', *arguments]))}\n",
            ".SH DESCRIPTION\n" + ".PP\n".join(description),
            ".SH OPTIONS\n" + "".join(option(p) for p in program.params if not p.hidden),
            ".TP\n\\fB\\-h\\fR, \\fB\\-\\-help\\fR\nShow a summary of this page.\n",
            *sections,
            ENDING + others + "\n",
        ]
    )


def main() -> None:
    pages = {PAGES / f"sem-{command}.1": page(command) for command in COMMANDS}
    if sys.argv[1:] == ["--check"]:
        stale = [p.name for p, text in pages.items() if not p.exists() or p.read_text() != text]
        sys.exit(f"out of date: {', '.join(stale)}; run make man" if stale else 0)
    for path, text in pages.items():
        path.write_text(text)


main()
