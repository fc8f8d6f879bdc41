# `make DATA=FOLDER` runs all three experiments; each folder's Makefile also runs alone.
EXPERIMENTS := words news authors

.PHONY: all $(EXPERIMENTS)
all: $(EXPERIMENTS)

$(EXPERIMENTS):
	$(MAKE) -C $@ $(if $(OUT),OUT='$(abspath $(OUT))/$@') \
	    $(if $(DATA),DATA='$(if $(filter /%,$(firstword $(DATA))),,$(CURDIR)/)$(DATA)')
