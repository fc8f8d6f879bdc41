"""The neighbours that --senses clusters."""

import numpy as np

from semtools.clustering.senses import neighbours_of
from semtools.table import Table


def test_a_lesser_sense_is_found_behind_a_common_one():
    rng, words = np.random.default_rng(0), [f"w{n}" for n in range(3000)]
    vectors = 0.05 * rng.normal(size=(3000, 20))
    topics = np.arange(3000) % 20
    vectors[np.arange(3000), topics] += 1
    vectors[0, 1] = 0.4
    space = Table("space", vectors, words, [f"dim{n + 1}" for n in range(20)], {"lang": "en"})
    assert np.bincount(topics[neighbours_of("w0", space, np.arange(3000), 90)]).tolist() == [60, 30]


def test_yuz_has_the_sense_face(sh, data):
    sh(f"sem-cooc --stem lemma {data}/tr/news.txt | sem-embed -o space.npz")
    sets = [set(row[2].split()) for row in sh("sem-cluster space.npz --senses yüz --sets").rows]
    assert any(len(members & {"burun", "çene", "dudak", "yanak", "alın"}) >= 3 for members in sets)
