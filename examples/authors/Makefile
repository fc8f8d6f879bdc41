# Slides 49-50: who wrote a column, judged by its trajectory alone.
# The lecture does not name its authors, so each figure is a mean over random sets of them.
include ../common.mk

CORPUS ?= $(data)/tr/news.txt
TEXTS ?= $(data)/tr/630koseyazisi.tsv
SIZES ?= 2 3 4 8
SEEDS ?= 1 2 3 4 5 6 7 8
CLASSIFIERS ?= c45,nb,knn,svm

FEATURES ?= counts shares extended order shuffled
options.counts := --raw-counts
options.extended := --extended
options.order := --order

runs := $(foreach f,$(FEATURES),$(foreach n,$(SIZES),$(SEEDS:%=$(OUT)/$f.$n.%.scores)))
all: $(OUT)/table.tsv
	@cat $<

$(OUT)/table.tsv: $(runs)
	$(call tabulate,features authors) $^ > $@

# The lecture's features get the lecture's kind of space: MDS of the texts' own co-occurrences.
$(OUT)/mds.npz: $(TEXTS) | $(OUT)
	sem-cooc --stem lemma --context document --max-words 4500 $(TEXTS) \
	    | sem-embed --method mds -d 100 -o $@

$(OUT)/news.npz: $(CORPUS) | $(OUT)
	sem-cooc --window 2 $(CORPUS) | sem-embed -d 100 -o $@

# With a window of 1, words that lie together have a like place in the sentence.
$(OUT)/narrow.npz: $(CORPUS) | $(OUT)
	sem-cooc --window 1 $(CORPUS) | sem-embed -d 50 -o $@

$(OUT)/counts.tsv $(OUT)/shares.tsv: $(OUT)/mds.npz
$(OUT)/extended.tsv: $(OUT)/news.npz
$(OUT)/order.tsv: $(OUT)/narrow.npz
$(addprefix $(OUT)/,counts.tsv shares.tsv extended.tsv order.tsv): $(OUT)/%.tsv: $(TEXTS)
	sem-traj $(options.$*) --lengths -s $(filter %.npz,$^) $(TEXTS) -o $@

# The control: the same words, in an order that is nobody's.
$(OUT)/shuffled.tsv: $(TEXTS) $(OUT)/narrow.npz shuffle.awk
	sem-tokenize $(TEXTS) | $(AWK) -v seed=1 -f shuffle.awk \
	    | sem-traj --order --lengths -s $(OUT)/narrow.npz -o $@

# The stem is FEATURES.SIZE.SEED.
.SECONDEXPANSION:
$(OUT)/%.scores: $(OUT)/$$(call part,1).tsv choose.awk
	$(AWK) -v size=$(call part,2) -v seed=$(call part,3) -f choose.awk $< $< \
	    | sem-classify -q --classifier $(CLASSIFIERS) \
	    | $(call scores,$(call part,1) $(call part,2)) > $@
