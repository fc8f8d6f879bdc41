# Reads rows of: fields, column, score. Writes a row for each distinct run of fields,
# with the mean score in each column.
{
    row = $1
    for (field = 2; field < NF - 1; field++) row = row OFS $field
    column = $(NF - 1)
    if (!(row in is_row)) { is_row[row]; rows[++height] = row }
    if (!(column in is_column)) { is_column[column]; columns[++width] = column }
    sum[row, column] += $NF
    count[row, column]++
}
END {
    gsub(/ /, OFS, headings)
    for (c = 1; c <= width; c++) headings = headings OFS columns[c]
    print headings
    for (r = 1; r <= height; r++) {
        line = rows[r]
        for (c = 1; c <= width; c++) {
            cell = rows[r] SUBSEP columns[c]
            line = line OFS (cell in sum ? sprintf("%.2f", sum[cell] / count[cell]) : "")
        }
        print line
    }
}
