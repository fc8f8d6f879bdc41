"""gensim_vectors.py JOB FILE [ARGUMENT]: what a user's script does with KeyedVectors."""

import sys

from gensim.models import KeyedVectors

job, path, *rest = sys.argv[1:]
if job == "import":
    vectors = KeyedVectors.load_word2vec_format(path)
    if rest:
        vectors.save(rest[0], separately=["vectors"])
elif job == "export":
    KeyedVectors.load(path, mmap="r").save_word2vec_format(rest[0])
else:
    print("word\tscore")
    for word, score in KeyedVectors.load(path, mmap="r").most_similar(rest[0]):
        print(word, score, sep="\t")
