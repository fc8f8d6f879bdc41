"""From text to word ids: normalising, tokens, stems, stop words, vocabulary."""
