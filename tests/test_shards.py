import pytest
from support import as_lines, random_documents


@pytest.fixture
def parts(sh):
    for seed, name in enumerate("abc"):
        sh.write(f"{name}.txt", as_lines(random_documents(seed, words=60 + 20 * seed)))
    sh("cat a.txt b.txt c.txt > all.txt")


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--weight harmonic",
        "--count once",
        "--context sentence",
        "--context document --count all",
        "--columns documents",
    ],
)
def test_shards_add_up_to_the_bytes_of_a_single_run(sh, parts, options):
    sh(f"for p in a b c; do sem-cooc {options} --min-count 1 $p.txt -o $p.npz; done")
    single = sh(f"sem-cooc {options} --min-count 4 all.txt").raw
    assert sh("sem-cooc --min-count 4 a.npz b.npz c.npz").raw == single
    assert sh("sem-cooc a.npz b.npz | sem-cooc --min-count 4 - c.txt").raw == single


def test_classes_are_matched_by_name(sh):
    sh("sem-cooc --columns classes -o 1.npz", "label\ttext\ny\ta b\n")
    sh("sem-cooc --columns classes -o 2.npz", "label\ttext\nx\ta\ny\ta\n")
    assert sh("sem-cooc 1.npz 2.npz --tsv").cells == {("a", "x"): 1, ("a", "y"): 2, ("b", "y"): 1}


def test_spellings_of_a_label_are_one_class(sh):
    text = "label\ttext\nhava\ta b\nHava \ta c\nhava\ta\n0\tb\n0.0\tc\n"
    by_class = {("a", "hava"): 3} | {(word, c): 1 for word in "bc" for c in ("0", "hava")}
    assert sh("sem-cooc --columns classes --tsv", text).cells == by_class
    assert sh("sem-cooc --context class --tsv", text).cells["b", "c"] == 2
    sh("sem-cooc --columns classes -o all.npz", text)
    added = sh("sem-cooc all.npz - --tsv", "label\ttext\nHAVA\ta\n")
    assert added.cells == by_class | {("a", "hava"): 4} and "'HAVA' as 'hava'" in added.err


@pytest.mark.parametrize("large", [16_777_216, 2**31 - 1, 2**52])
def test_large_counts_stay_exact(sh, large):
    sh.write("a.tsv", f"word1\tword2\tcount\na\tb\t{large}\n")
    sh.write("b.tsv", "a\tb\t1\n")
    assert sh("sem-cooc a.tsv b.tsv --tsv").rows[0] == ["a", "b", str(large + 1)]
    sh("sem-cooc a.tsv -o a.npz && sem-cooc b.tsv -o b.npz && sem-cooc a.npz b.npz -o sum.npz")
    assert sh.load("sum.npz")[2][0, 1] == large + 1


@pytest.mark.parametrize("options", ["", "--weight harmonic", "--columns documents"])
def test_tsv_shards_add_but_cannot_be_thresholded(sh, parts, options):
    sh(f"for p in a b c; do sem-cooc {options} --min-count 1 $p.txt -o $p.tsv; done")
    single = sh(f"sem-cooc {options} --min-count 1 all.txt --tsv").cells
    assert sh("sem-cooc a.tsv b.tsv c.tsv --tsv").cells == single
    assert "a.tsv has none; give sem-cooc's NPZ" in sh.fails("sem-cooc --min-count 2 a.tsv b.tsv")


@pytest.mark.parametrize("through", ["", "| sem-convert --npz", "| sem-cooc --tsv"])
@pytest.mark.parametrize("cut", ["grep -vw w3", "sed '$d'", r"awk -F '\t' 'NR == 1 || $3 > 1'"])
def test_counts_that_lost_lines_are_not_added(sh, parts, cut, through):
    sh(f"sem-cooc a.txt --tsv | tee whole.tsv | {cut} {through} > cut")
    assert "lines were taken out of cut" in sh.fails("sem-cooc whole.tsv cut")
    assert "lines were taken out of cut" in sh.fails("sem-cooc cut b.txt")


@pytest.mark.parametrize(
    "edit", ["sed s/w1$'\\t'/w0$'\\t'/g", "sed '1!p'", '{ IFS= read -r h; echo "$h"; sort -r; }']
)
def test_counts_that_were_only_renamed_joined_or_sorted_are_added(sh, parts, edit):
    total = sum(float(row[2]) for row in sh(f"sem-cooc a.txt --tsv | {edit} | tee e.tsv").rows)
    assert sum(sh("sem-cooc e.tsv e.tsv --tsv").cells.values()) == 2 * total


def test_shards_with_one_word_list_add_up(sh, parts):
    sh.write("vocab.txt", "w0\nw1\nw70\nw95\nw59\n")
    sh("for p in a b c; do sem-cooc --vocab vocab.txt $p.txt -o $p.npz; done")
    assert (
        sh("sem-cooc a.npz b.npz c.npz --tsv").cells
        == sh("sem-cooc --vocab vocab.txt all.txt --tsv").cells
    )


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("--min-count 3", "--min-count 3", "different vocabulary"),
        ("--context frame", "--context frame", "not sums over documents"),
        ("-w 2", "-w 3", "window=2 and b.npz with window=3"),
        ("--stem prefix", "", "stem=prefix"),
    ],
)
def test_untruthful_sums_are_refused(sh, parts, first, second, reason):
    sh(f"sem-cooc {first} a.txt -o a.npz && sem-cooc {second} b.txt -o b.npz")
    assert reason in sh.fails("sem-cooc a.npz b.npz")


def test_a_square_table_stands_in_for_counts(sh):
    sh.write("square.csv", ";akbaba;ayı;baykuş\nakbaba;;20;33\nayı;;;4\nbaykuş;;;\n")
    cells = sh("sem-cooc square.csv --tsv").cells
    assert cells["ayı", "akbaba"] == cells["akbaba", "ayı"] == 20 and len(cells) == 6


def test_counts_can_take_new_text_in_place(sh):
    sh("sem-cooc -o counts.npz", "a b")
    sh("sem-cooc counts.npz - -o counts.npz", "b a")
    assert sh("sem-cooc counts.npz --tsv").cells["a", "b"] == 2
