# Slides 8-16: words into classes from their MDS coordinates, and the maps of those words.
include ../common.mk

CORPUS ?= $(data)/en/wiki.txt
CLASSES ?= $(data)/en/gold/ap.csv
SETS ?= 1 2 3
classes.1 := animal vehicle edible_fruit
classes.2 := illness chemical_element monetary_unit
classes.3 := feeling tree game
DIMENSIONS ?= 2 4 10
CLASSIFIERS ?= svm,c45,forest

# The lecture counts the web pages where two words stand side by side. A corpus has few such
# pairs, so two of its other measures stand beside that one: shared documents, and slide 18's.
MEASURES ?= adjacent document google
counting.adjacent := --window 1 --count once
counting.document := --context document

runs := $(foreach m,$(MEASURES),$(foreach d,$(DIMENSIONS),$(SETS:%=$(OUT)/$m.$d.%.scores)))
all: $(OUT)/table.tsv $(foreach m,$(MEASURES),$(SETS:%=$(OUT)/$m.2.%.png))
	@cat $<

$(OUT)/table.tsv: $(runs)
	$(call tabulate,measure dimensions) $^ > $@

$(OUT)/set%.tsv: $(CLASSES) | $(OUT)
	$(AWK) -F, '$$3 && index(" $(classes.$*) ", " " $$2 " ") { print $$3, $$2 }' $(CLASSES) > $@

$(OUT)/words.txt: $(SETS:%=$(OUT)/set%.tsv)
	cut -f1 $^ | sort -u > $@

$(OUT)/adjacent.npz $(OUT)/document.npz: $(OUT)/%.npz: $(CORPUS) $(OUT)/words.txt
	sem-cooc $(counting.$*) --vocab $(OUT)/words.txt $(CORPUS) -o $@

$(OUT)/google.npz: $(OUT)/document.npz
	sem-sim --measure google -s $< -o $@

# The stem is MEASURE.DIMENSIONS.SET.
.SECONDEXPANSION:
$(OUT)/%.space.tsv: $(OUT)/$$(call part,1).npz $(OUT)/set$$(call part,3).tsv
	sem-embed -q --method mds -d $(call part,2) --labels $(word 2,$^) $< -o $@

$(OUT)/%.scores: $(OUT)/%.space.tsv
	sem-classify -q --classifier $(CLASSIFIERS) $< | $(call scores,$(call part,1) $(call part,2)) > $@
	sem-cluster -q --method em --score $< \
	    | $(AWK) 'NR > 1 { print "$(call part,1)", $(call part,2), "em", $$1 }' >> $@

$(OUT)/%.png: $(OUT)/%.space.tsv
	sem-plot --title '$(classes.$(call part,3))' $< -o $@
