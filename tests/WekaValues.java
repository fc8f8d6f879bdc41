// Prints each ARFF file's rows as Weka makes numbers of them, with the class last.
// The arguments come in pairs: a file, and the place of its class attribute or -1.

import java.io.FileReader;
import weka.core.Instances;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.NominalToBinary;
import weka.filters.unsupervised.attribute.ReplaceMissingValues;

public class WekaValues {
    public static void main(String[] arguments) throws Exception {
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < arguments.length; at += 2) {
            Instances rows = new Instances(new FileReader(arguments[at]));
            rows.setClassIndex(Integer.parseInt(arguments[at + 1]));
            for (Filter filter : new Filter[] {new NominalToBinary(), new ReplaceMissingValues()}) {
                filter.setInputFormat(rows);
                rows = Filter.useFilter(rows, filter);
            }
            for (int row = 0; row < rows.numInstances(); row++) {
                text.append(arguments[at]);
                for (int column = 0; column < rows.numAttributes(); column++) {
                    if (column != rows.classIndex()) {
                        text.append('\t').append(rows.instance(row).value(column));
                    }
                }
                int last = rows.classIndex();
                boolean hasClass = last >= 0 && !rows.instance(row).isMissing(last);
                text.append('\t').append(hasClass ? rows.instance(row).stringValue(last) : "");
                text.append('\n');
            }
        }
        System.out.print(text);
    }
}
