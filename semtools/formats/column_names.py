"""What people call their columns, as `column_name` spells it."""

WORD = ("word", "words", "term", "terms", "phrase", "name", "kelime", "sozcuk", "terim", "id")
LABEL = ("label", "class", "category", "author", "cluster", "etiket", "sinif", "kategori", "yazar")
GROUP = ("group", "grup")
FIRST = ("word1", "w1", "kelime1", "sozcuk1", "term1")
SECOND = ("word2", "w2", "kelime2", "sozcuk2", "term2")
FORM = ("form", "word", "token", "kelime", "sozcuk")
LEMMA = ("lemma", "stem", "kok", "govde")
CHILD = ("child", "cocuk", "alt")
PARENT = ("parent", "ebeveyn", "ust")
