"""gensim_cbow.py TOKENS OUT: vectors at gensim's defaults, in word2vec format."""

import sys

from gensim.models import Word2Vec

tokens, output = sys.argv[1:]
model = Word2Vec(corpus_file=tokens, workers=2)
model.wv.save_word2vec_format(output, binary=True)
