# Shuffles the tokens of each text that sem-tokenize wrote, punctuation included.
BEGIN { srand(seed + 0) }
NR > 1 {
    text = ""
    for (left = split($NF, tokens, " "); left > 0; left--) {
        place = int(rand() * left) + 1
        text = text (text == "" ? "" : " ") tokens[place]
        tokens[place] = tokens[left]
    }
    $NF = text
}
{ print }
