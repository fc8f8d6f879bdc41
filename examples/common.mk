# What the experiments share. DATA is the folder of corpora; results go to OUT.
OUT ?= build
EXAMPLES := $(dir $(lastword $(MAKEFILE_LIST)))

# A failed stage anywhere in a pipe stops make and leaves no target behind.
SHELL := bash
.SHELLFLAGS := -e -o pipefail -c
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:

# Installed commands come first; else those of this checkout.
export PATH := $(PATH):$(abspath $(EXAMPLES)../bin)
# awk must read and write decimal points, whatever the user's locale.
AWK := LC_ALL=C awk -F'\t' -v OFS='\t'

ifeq ($(DATA),)
$(error name the folder of corpora, as in `make DATA=/path/to/data`)
endif
blank := $(subst ,, )
data := $(subst $(blank),\ ,$(DATA))

# The Nth part of a pattern rule's stem, split at dots.
part = $(word $1,$(subst ., ,$*))
# Turns a report of sem-classify into rows of: these fields, classifier, accuracy.
scores = $(AWK) -v fields='$1' 'NR > 1 { gsub(/ /, OFS, fields); print fields, $$1, $$2 }'
# Lays such rows out as a table, under these headings and then a column for each classifier.
tabulate = $(AWK) -v headings='$1' -f $(EXAMPLES)tabulate.awk

.PHONY: all
all:

$(OUT):
	mkdir -p $@
