# Keeps the rows of `size` labels, chosen at random by `seed`, from a table read twice.
# The generator is Park and Miller's, since rand() differs from one awk to the next.
function random() { state = state * 48271 % 2147483647; return state / 2147483647 }

NR == FNR { if (FNR > 1 && !($2 in is_seen)) { is_seen[$2]; labels[count++] = $2 }; next }
FNR == 1 {
    if (count < size) { print "only " count " authors; lower SIZES" > "/dev/stderr"; exit 1 }
    # Each seed gets its own stretch of one sequence: small starting states give alike sets.
    state = 1
    for (skipped = 0; skipped < 1000 * seed; skipped++) random()
    for (drawn = 0; drawn < size; drawn++) {
        place = int(random() * count)
        is_chosen[labels[place]]
        labels[place] = labels[--count]
    }
}
FNR == 1 || $2 in is_chosen
