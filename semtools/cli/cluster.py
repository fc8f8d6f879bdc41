"""Group the rows of any table: words, documents or features.

Rows are weighted as suits the table: vectors by their direction, counts by PPMI, counts by
class as shares, sem-freq's table by Cosine Delta, and MDS coordinates as they are. If rows have
labels, a note gives the accuracy under the best matching of clusters to classes. sem-plot takes
the result as --labels.

Columns:
  id        the row's name
  cluster   its cluster, numbered in order of appearance, with single rows last
  size      with --sets, how many rows the cluster has
  members   with --sets, their names, most frequent first
  accuracy  with --score, the percentage of labelled rows in the cluster matched to their class
  clusters  with --score, how many clusters were found
  classes   with --score, how many classes the labels name
  rows      with --score, how many rows have a label

Examples:
  sem-cluster space.npz -k 8 --sets
  sem-cluster space.npz --method em --labels words.tsv --score
  sem-cooc --context frame corpus.txt | sem-cluster --sets
  sem-freq --table columns/ | sem-cluster --method hierarchical
  sem-cluster counts.npz --senses at --sets
"""

from typing import Any

from semtools.api.calling import streamed
from semtools.api.cluster import SENSE_NEIGHBOURS, cluster
from semtools.cli.options import Option
from semtools.cli.output import Output

FUNCTION = cluster
OPTIONS = {
    "method": Option("kmeans if unset, but communities for frames and senses."),
    "clusters": Option(
        "How many; if unset, as many as there are classes, or as the rows suggest.", short="-k"
    ),
    "covariance": Option("Of EM's Gaussians; diagonal if unset."),
    "resolution": Option("Above 1 for smaller communities, below 1 for larger.", "X"),
    "senses": Option("Cluster only this word's neighbours.", "WORD"),
    "neighbours": Option(f"For --senses; {SENSE_NEIGHBOURS} if unset."),
    "sets": Option("Write a line for each cluster."),
    "score": Option("Write only the accuracy against the labels."),
}


def main(keywords: dict[str, Any], output: Output) -> None:
    output.write(streamed(cluster, keywords))
