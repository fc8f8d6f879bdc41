"""Train, validate and apply classifiers, on documents or on any table of features.

Scores come from ten stratified folds, or from --test. Groups and duplicates stay in one
fold, and vocabulary, weights and scaling are fitted inside each. The baseline majority always
names the largest class, and length goes by the number of words alone. --report gives scores
by class, the confusion matrix, each row's prediction, or the features that mark each class.

Columns:
  classifier  a classifier or a baseline
  accuracy    the percentage classified correctly
  macro_f1    the mean of the classes' F1 scores, in percent
  spread      accuracy's standard deviation over the folds; with --test, its standard error
  total       the number of documents or rows scored
  id          with --model: the document or row
  predicted   its class
  score       that class's margin, probability, share of votes or likeness; higher is surer

Examples:
  sem-classify news/ --report confusion
  sem-classify train/ --test test/ --save model.npz
  sem-classify --model model.npz new.txt
  sem-traj -s space.npz columns/ | sem-classify --classifier all
  sem-classify space.npz --labels words.tsv --classifier knn
"""

from typing import Any

from semtools.api.calling import streamed
from semtools.api.classify import classify
from semtools.classification.features import FOR_RAW_TEXT
from semtools.cli.options import Argument, Option
from semtools.cli.output import Output

FUNCTION = classify
OPTIONS = {
    "inputs": Argument("Documents or one table; standard input for none or -.", "[INPUT]..."),
    "classifier": Option("svm if unset.", "NAMES"),
    "features": Option(f"{','.join(FOR_RAW_TEXT)} if unset.", "NAMES"),
    "neighbours": Option("How many vote in knn; 1 if unset."),
    "cost": Option(
        "Of an error. For svm, 10 on terms and 1 on other features; ten times that for logistic.",
        "C",
    ),
    "folds": Option("10 if unset; 0 to --save without validating."),
    "save": Option("Save a model trained on all the input.", "FILE"),
    "test": Option("Score on this instead of on folds.", "INPUT"),
    "report": Option("summary if unset."),
    "top": Option("With --model, classes for each text; with --report features, 10 if unset."),
    "model": Option("Predict with this saved model.", "FILE"),
}


def main(keywords: dict[str, Any], output: Output) -> None:
    output.write(streamed(classify, keywords))
