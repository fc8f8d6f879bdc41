"""gensim_skipgram.py TOKENS OUT: skip-gram vectors at gensim's defaults, in word2vec format."""

import sys

from gensim.models import Word2Vec

model = Word2Vec(corpus_file=sys.argv[1], sg=1, workers=2)
model.wv.save_word2vec_format(sys.argv[2], binary=True)
