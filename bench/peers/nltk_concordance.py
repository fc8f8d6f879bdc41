"""NLTK's concordance from a raw file, by its quickest tokenizer: WORD FILE."""

import sys

import nltk

word, path = sys.argv[1:]
with open(path, encoding="utf-8") as file:
    text = nltk.Text(token for line in file for token in nltk.wordpunct_tokenize(line))
for line in text.concordance_list(word, lines=sys.maxsize):
    print(line.line)
