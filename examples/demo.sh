#!/bin/sh
# The main pipeline on the model-written sample. `make demo` runs this.
set -eu
folder=build/demo
echo "Laying out the sample in $folder. The first run compiles, and takes a few seconds more."
sh "$(dirname "$0")/sample/unpack" "$folder"
cd "$folder"

show() {
    printf '\n$ %s\n' "$1"
    sh -c "$1"
}

show 'sem-cooc -w 2 --min-count 3 english.txt | sem-embed -d 10 > english.npz'
show 'sem-sim -s english.npz -k 3 cat apple dollar'
show 'sem-kwic -k 4 kitten english.txt'
show 'sem-cooc --stem lemma --stopwords auto corpus.txt | sem-embed -d 12 > space.npz'
show 'sem-sim -s space.npz -k 3 KEDİLER yağmurda'
show 'sem-freq --keywords --stem lemma -k 2 news/'
show 'sem-plot space.npz --labels words.tsv'
printf '\nNext: . .venv/bin/activate; cd %s; and follow docs/tutorial.md\n' "$folder"
