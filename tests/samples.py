"""A small file of each format, with model-written text."""

import io
import zipfile

TEI = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="n1">
 <teiHeader><fileDesc><titleStmt><title>Rain</title>
  <author><forename>Ada</forename><surname>Ak</surname></author></titleStmt>
  <sourceDesc><author>Someone else</author></sourceDesc></fileDesc></teiHeader>
 <text><body><head>One</head><p><hi>I</hi>t rained
   all <choice><sic>dya</sic><corr>day</corr></choice><pb n="2"/><fw>Page 2</fw>and all ni-
   <lb break="no"/>ght &amp; more.</p><l>So</l><l>wet</l></body></text>
</TEI>
"""
RECORDS = """<?xml version="1.0"?>
<reviews><!-- two of them -->
 <review id="r1"><sentiment>good</sentiment><body>A <b>fi</b>ne film</body></review>
 <review id="r2"><body><![CDATA[A dull <one>]]></body><sentiment>bad</sentiment></review>
</reviews>
"""
VERTICAL = (
    '<text id="t1" genre="news" year="2020">\n<p>\n<s>\nCats\tNNS\tcat\nslept\tVBD\tsleep\n<g/>\n'
    ",\t,\t,\nNew York\tNP\t<unknown>\n</s>\n<s>\n<\tSYM\t<\nR&amp;D\tNN\tR&amp;D\n</s>\n"
    "</p>\n</text>\n"
    '<text id="t2" genre="blog" year="2021">\n<s>\nDogs\tNNS\tdog\nran\tVBD\trun\n</s>\n</text>\n'
)
WIKI = (
    '<doc id="7" url="https://a.org/?curid=7" title="Tea & cake">\nTea\n\nTea is hot.\n'
    'Cake < tea.\n\n</doc>\n<doc id="9" url="u" title="Empty">\n</doc>\n'
    '<doc id="12" url="u" title="Su">\nSu\n</doc>\n'
)
SUBRIP = (
    "1\n00:00:01,000 --> 00:00:02,000\n<i>Where are</i>\nyou?\n\n"
    "2\n00:00:03,000 --> 00:00:04,000 X1:10\n{\\an8}42\n\n3\n00:00:05,000 --> 00:00:06,000\nHome\n"
)
WEBVTT = (
    "WEBVTT\n\nNOTE not said\n\nfirst\n00:01.000 --> 00:02.000 align:start\n<v Ali>Where are\nyou?"
    "\n\n00:03.000 --> 00:04.000\n42\n\n00:05.000 --> 00:06.000\n<c.red>Ho</c><00:05.500>me\n"
)
SUBSTATION = "[Script Info]\nTitle: T\n\n[Events]\n" + "".join(
    f"Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{text}\n"
    for text in ("{\\i1}Where are\\Nyou?", "42", "Home")
)
ARFF = (
    "% reviews\n@relation r\n@attribute Body string\n@attribute mood {good,bad}\n@data\n"
    "'It\\'s fine,\\nreally', good\n\"a \\\\ b\",?\n{0 'sparse row'}\n"
)


def workbook(*sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def parquet(columns):
    import pyarrow
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.table(columns), file := io.BytesIO(), row_group_size=2)
    return file.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        for name, content in members.items():
            package.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()


def word(body):
    return zipped(
        {"word/document.xml": f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'}
    )
