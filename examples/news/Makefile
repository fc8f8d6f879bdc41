# Slides 37-40: five classes of news, by their words and by their place in a semantic space.
include ../common.mk

CORPUS ?= $(data)/tr/news.txt
NEWS ?= $(data)/tr/1150haber
ENCODING ?= cp1254
WORDS ?= 4500
DIMENSIONS ?= 100 10

# The slide has no result for the regressions and the forest on the whole term table.
TERM_CLASSIFIERS ?= svm,knn,nb,nb-discrete,c45
CLASSIFIERS ?= $(TERM_CLASSIFIERS),forest,linear,pace

runs := tf.terms tfidf.terms lsi.100.scores $(DIMENSIONS:%=mds.%.scores) default.scores
all: $(OUT)/table.tsv $(OUT)/map.png
	@cat $<

$(OUT)/table.tsv: $(runs:%=$(OUT)/%)
	$(call tabulate,features dimensions) $^ > $@

$(OUT)/train.tsv $(OUT)/test.tsv: $(OUT)/%.tsv: $(NEWS)/% | $(OUT)
	sem-tokenize --lang tr --stem lemma --encoding $(ENCODING) $(NEWS)/$* -o $@

$(OUT)/%.terms: $(OUT)/train.tsv $(OUT)/test.tsv
	sem-classify -q --features $* --max-words $(WORDS) --classifier $(TERM_CLASSIFIERS) \
	    $< --test $(OUT)/test.tsv | $(call scores,$* $(WORDS)) > $@

# Slide 38: the documents of a separate corpus that two words share, 1/C as their distance, MDS.
$(OUT)/counts.npz: $(CORPUS) | $(OUT)
	sem-cooc --lang tr --stem lemma --context document --max-words $(WORDS) $(CORPUS) -o $@

$(OUT)/mds.%.npz: $(OUT)/counts.npz
	sem-embed --method mds --distance inverse -d $* $< -o $@

# The slide does not say how it cut the term table to 100 columns. This is LSI of the training set.
$(OUT)/lsi.%.npz: $(OUT)/train.tsv
	sem-cooc --columns documents --max-words $(WORDS) $< | sem-embed --method lsi -d $* -o $@

# Slide 39: a text is the mean of its words' coordinates. The stem is METHOD.DIMENSIONS.
$(OUT)/%.scores: $(OUT)/%.npz $(OUT)/train.tsv $(OUT)/test.tsv
	sem-classify -q --features space -s $< --classifier $(CLASSIFIERS) \
	    $(OUT)/train.tsv --test $(OUT)/test.tsv | $(call scores,$(call part,1) $(call part,2)) > $@

$(OUT)/default.scores: $(NEWS)/train $(NEWS)/test | $(OUT)
	sem-classify -q --encoding $(ENCODING) $(NEWS)/train --test $(NEWS)/test \
	    | $(call scores,default all) > $@

$(OUT)/map.png: $(OUT)/mds.2.npz $(OUT)/train.tsv
	sem-embed -s $^ | sem-plot --title 'Training texts on the first two axes' -o $@
