"""Train, validate and apply classifiers, on documents or on any table of features.

With no options it tries features for content and for style on part of the training texts, or
common words on samples of books, and says which it took. Texts without a label help it too.

Scores come from stratified folds, or from --test. Groups and duplicates stay in one fold, and
vocabulary, weights and scaling are fitted inside each fold. Copies of training texts in a test set
are not scored, nor in folds is a class of one text or group. The baseline majority always names
the largest class, and length goes by the number of words alone. --report gives scores by class,
the confusion matrix, each row's prediction, or the words that mark each class.

With --open, a text whose best class does not stand out enough is given the class ?. The threshold
is learnt by leaving training classes out. A test label never trained on is right when ? is
predicted, and macro_f1 is over the known classes.

Columns:
  classifier   a classifier or a baseline
  accuracy     the percentage classified correctly
  macro_f1     the mean of the classes' F1 scores, in percent
  spread       accuracy's standard deviation over the folds; with --test, its standard error
  total        the number of documents or rows scored
  in_top       with --top N: the percentage whose class is among the N likeliest
  id           with --model: the document or row
  predicted    its class
  score        that class's margin, posterior, share of votes or likeness; higher is surer.
               For ?, the score that the best class would have needed
  probability  the chance that the class is right, learnt from held-out training rows
  document     with --sample: the document that the sample comes from
  start, end   the words before the sample, and up to its end
  p:CLASS      the probability of each class

Examples:
  sem-classify news/ --report confusion
  sem-classify train/ --test test/ --save model.npz
  sem-classify --model model.npz new.txt
  sem-classify columns/ --open --test new.txt
  sem-classify --model model.npz --sample 20 --step 10 new.txt
  sem-traj -s space.npz columns/ | sem-classify --classifier all
  sem-classify space.npz --labels words.tsv --classifier knn
"""

from typing import Any

from semtools.api.calling import streamed
from semtools.api.classify import classify
from semtools.cli.options import Argument, Option
from semtools.cli.output import Output

FUNCTION = classify
OPTIONS = {
    "inputs": Argument("Documents or one table; standard input for none or -.", "[INPUT]..."),
    "classifier": Option("svm if unset.", "NAMES"),
    "features": Option("content, style or books if unset, whichever suits the input.", "NAMES"),
    "neighbours": Option("How many vote in knn; 1 if unset."),
    "cost": Option(
        "Of an error. For svm, the recipe's, or else 10 on terms and 1 on other features; "
        "ten times that for logistic.",
        "C",
    ),
    "unlabelled": Option("Learn from these too, without their labels.", "INPUT"),
    "open": Option("Predict ? for a text of none of the classes. A saved model keeps this."),
    "folds": Option("10 if unset, or fewer for small classes; 0 to --save without validating."),
    "save": Option("Save a model trained on all the input.", "FILE"),
    "test": Option("Score on this instead of on folds.", "INPUT"),
    "report": Option("summary if unset."),
    "top": Option("Classes for each text; with --report features, words for each class (10)."),
    "model": Option("Predict with this saved model.", "FILE"),
}


def main(keywords: dict[str, Any], output: Output) -> None:
    output.write(streamed(classify, keywords))
