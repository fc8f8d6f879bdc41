"""Describe each text by the path that its words take through a space.

With no option, the lecture's 100 features. Words without a vector are skipped, and five series
are measured along the path: d1, d2 and d3, the distances to the next three words, and a12 and
a23, the angles at the middle of words (1, 2, 3) and (1, 3, 4), from 0 for straight back to 1 for
straight on. Each gives a histogram of ten equal bins from its minimum to its maximum. These
extremes spread as a text grows, so --extended averages the histograms over 50-word stretches.

To ask whether word order tells authors apart, use --order. To measure how a speech or a story
moves, use --flow. With those two, --sample counts every word; otherwise only known words.

Columns:
  id              the document, then its label and group if it has them
  length          with --lengths, the words in the text, for sem-classify's length baseline
  d1_value1       the centre of a bin; up to d1_value10, and so for each series
  d1_freq1        the share of the series in that bin
  centre1         with --extended, the mean position on axis 1; likewise for each axis
  stride1         the mean size of a step along axis 1
  heading1_2      the mean product of a step's direction on axes 1 and 2; up to axis 32
  reach4_8        the mean distance covered in 4 steps, on the first 8 axes
  return4         the share of points where the path was 4 steps before
  <.> but         with --order, how much more often this step is taken than after shuffling;
                  ~word and ~~word are regions of the space, and <?> is an unknown word
  sentence7       likewise for sentences, or clauses, of 7 words or a few more
  coherence       with --flow, the mean cosine of neighbouring points; these cells are empty
                  for a text with too few points
  coherence_min   the least such cosine
  coherence2      the mean cosine of points that have one between them
  tangentiality   how much the cosine with the first point changes for each point; below 0
                  for a text that drifts away
  forward_flow    the mean, over points, of the mean cosine distance to all earlier ones
  speed           the mean distance between neighbouring points
  volume          the geometric mean of the radii of the least ellipsoid around the points
  circuitousness  the path's length, over the shortest with the same points and ends
  step, word      with --path, a point's place and word; its coordinates follow

Examples:
  sem-traj -s space.npz columns/ | sem-classify --classifier all
  sem-traj -s space.npz --order columns/ | sem-classify
  sem-traj -s space.npz --flow --points word columns/
  sem-traj -s space.npz --extended --sample 4 --step 2 --lengths columns/ > samples.tsv
  echo "kedi köpek elma" | sem-traj -s space.npz --path
"""

from typing import Any

from semtools.api.calling import streamed
from semtools.api.keywords import refuse_unless
from semtools.api.traj import traj
from semtools.cli.options import Option
from semtools.cli.output import TableOutput

FUNCTION = traj
OPTIONS = {
    "raw_counts": Option("Counts, not shares. They reveal a text's length."),
    "extended": Option("Add our own features, free of a text's length."),
    "order": Option("Features of word order alone, which shuffling the words wipes out."),
    "flow": Option("Coherence, tangentiality, forward flow, speed, volume and circuitousness."),
    "points": Option(
        "For --flow, a point is a word, a sentence (the default) or N known words.",
        "word|sentence|N",
    ),
    "lengths": Option("Add the length column to TSV. NPZ always has it."),
    "path": Option("Write the path itself, a row for each word."),
}


def main(keywords: dict[str, Any], output: TableOutput) -> None:
    is_npz = output.destination.table_format == "npz"
    refuse_unless(not keywords["path"], "to features, not to --path", npz=is_npz)
    output.write(streamed(traj, keywords))
