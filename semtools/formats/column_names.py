"""What people call their columns, as `column_name` spells it."""

WORD = ("word", "words", "term", "terms", "phrase", "name", "kelime", "sozcuk", "terim", "id")
LABEL = ("label", "class", "category", "author", "cluster", "etiket", "sinif", "kategori", "yazar")
GROUP = ("group", "grup")
FIRST = ("word1", "w1", "kelime1", "sozcuk1", "term1", "item1")
SECOND = ("word2", "w2", "kelime2", "sozcuk2", "term2", "item2")
FORM = ("form", "word", "token", "kelime", "sozcuk")
LEMMA = ("lemma", "stem", "kok", "govde")
CHILD = ("child", "cocuk", "alt")
PARENT = ("parent", "ebeveyn", "ust")
DOCUMENT = ("document", "doc", "docs", "docid", "book", "file", "belge")
TOTAL = ("total", "totals", "grandtotal", "sum", "toplam", "geneltoplam")
LENGTH = (*TOTAL, "length", "tokens", "wordcount", "totalwords", "uzunluk", "kelimesayisi")

# In a table of documents, these names settle a column's role.
ID = ("id", "docid", "docno")
TEXT = ("text", "metin")
CLASS = ("label", "class", "etiket", "sinif")
# These only suggest one.
LIKE_TEXT = (
    *("texts", "fulltext", "content", "body", "document", "article", "sentence", "review"),
    *("tweet", "comment", "message", "abstract", "icerik", "haber", "cumle", "yorum", "mesaj"),
)
LIKE_CLASS = (
    *("labels", "category", "author", "sentiment", "polarity", "emotion", "topic", "genre"),
    *("target", "kategori", "yazar", "duygu", "durum", "konu", "tur"),
)
# Columns whose values repeat, and that nobody means as classes.
NO_CLASS = ("", "split", "fold", "date", "time", "url", "title", "name", "tarih", "baslik")
